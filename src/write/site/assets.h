/* assets.h - the templates, and the files beside the pages. Both functions report a failure. */
#pragma once

#include "context.h"

/* Compiles the templates, and reads the prolog and epilog. */
MUST_CHECK bool assets_load(struct site *site);
/* Writes the style sheets, the script and the icon, and sets the constants that name them. */
MUST_CHECK bool assets_write(struct site *site);
