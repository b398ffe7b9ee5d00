/* withholding.h - which files no output may quote. docs/site.md has the rule. */
#pragma once

#include "covfold/base/memory.h"

/* NULL if the file may be shown. `path` is absolute and has no links, as are the project's
 * directories. */
const char *why_withheld(struct span path, const struct strings *project, struct span text);
