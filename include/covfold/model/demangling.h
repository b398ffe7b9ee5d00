/* demangling.h - the readable names of a section's functions. */
#pragma once

#include "covfold/base/diag.h"
#include "covfold/model/records.h"

/* A name for each of the section's functions, or "" where it has no other than its symbol.
 * `path` is for the message that ends the run if a symbol takes seconds. */
const char **section_demangle(const struct section *section, const char *path, struct diag *diag,
                              struct arena *arena);
