/* function_ends.h - where functions end, if the producer does not say. The estimates are for
 * reports, and never reach a tracefile. */
#pragma once

#include "covfold/model/coverage.h"

/* Whether the source's text would make the estimates for this file better. */
bool function_ends_want_source(const struct file *file);

/* Gives an end line to each of `functions`, which are in the order of their starts, that has none.
 * It goes by the structure of `source`, if it has that and the starts are the functions' heads;
 * otherwise a function runs up to the next that does not seem to be nested in it. */
void functions_estimate_ends(struct function *functions, size_t count, const struct file *file,
                             struct span source);
