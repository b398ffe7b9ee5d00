/* assets.h - the templates, and the files beside the pages. A failure is reported. */
#pragma once

#include "context.h"

/* Compiles the templates, and reads the prolog and epilog. */
MUST_CHECK bool assets_load(struct site *site);
/* Writes the style sheets, the script and the icon, and sets the constants that name them. */
MUST_CHECK bool assets_write(struct site *site);

#define GZIP_NOTICE_NAME ".htaccess"

enum { LARGEST_ASSET = 64 << 20 };

/* Whether covfold would give a file with this text that name, and write this text as the notice. */
bool is_name_of_asset(struct span name, struct span text);
bool is_gzip_notice(const struct site *site, struct span text);
