/* demangling.h - the readable names of a section's functions. */
#pragma once

#include "covfold/base/diag.h"
#include "covfold/model/records.h"

/* A name for each of the section's functions, or "" where it has no other than its symbol.
 * `path` is for the message that ends the run if a symbol takes seconds. */
const char **section_demangle(const struct section *section, const char *path, struct diag *diag,
                              struct arena *arena);

/* The name to show for functions[index]. `demangled` is such a list for them, or NULL. */
static inline struct span shown_name(const struct function *functions, const char **demangled,
                                     size_t index)
{
    return demangled && *demangled[index] ? span_of(demangled[index])
                                          : name_span(functions[index].name);
}
