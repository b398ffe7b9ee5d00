/* assets.h - the templates, and the files beside the pages. A failure is reported. */
#pragma once

#include "context.h"

/* Compiles the templates, and reads the prolog and epilog. */
MUST_CHECK bool assets_load(struct site *site);
/* Writes the style sheets, the script and the icon, and sets the constants that name them. */
MUST_CHECK bool assets_write(struct site *site);

/* Takes a path from the top of the site. */
static inline bool is_asset(const char *path)
{
    return span_starts_with(span_of(path), SPAN(ASSET_PREFIX)) && !strchr(path, '/');
}

#define GZIP_NOTICE "AddEncoding x-gzip ." /* with the extension, all of .htaccess */

enum { ASSET_HASH_DIGITS = 8 }; /* in a name, after ASSET_PREFIX */
