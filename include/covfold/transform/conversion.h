/* conversion.h - moves coverage to the lines of a later source, as lcov 1.16's --diff does. */
#pragma once

#include "covfold/model/coverage.h"
#include "covfold/read/diff.h"

struct conversion_options {
    const char *diff;
    const char *directory; /* where the diff's paths start; NULL for anywhere */
    unsigned strip;        /* how many of their first directories may be left out */
    bool renames;
};

/* Returns a finished coverage for the caller to free, or NULL if the run has stopped. */
struct coverage *coverage_convert(const struct runtime *rt,
                                  const struct conversion_options *options, struct project *project,
                                  const struct coverage *old);
