/* rewrite.h - the transforms that change records, and drop none. */
#pragma once

#include "covfold/transform/filters.h"

/* Demangles names and clears unreachable flags, as far as `options` ask. Takes a finished
 * coverage and leaves it finished. Returns whether the run goes on. */
MUST_CHECK bool rewrite_records(const struct runtime *rt, const struct filter_options *options,
                                struct coverage *coverage);
