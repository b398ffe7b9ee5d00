/* naming.h - has a program give functions the names that file_function_name() returns.
 * Both take a finished coverage, and return whether the run goes on. */
#pragma once

#include "covfold/model/coverage.h"
#include "covfold/project/callback.h"

/* The program is a filter, as c++filt is, with a name on each line. */
MUST_CHECK bool names_demangle_by(const struct runtime *rt, const struct callback *demangler,
                                  struct coverage *coverage);
/* The program takes a demangled name as its argument, and prints a shorter one. */
MUST_CHECK bool names_simplify_by(const struct runtime *rt, const struct callback *script,
                                  struct coverage *coverage);
