/* tracefile.h - writes the model as an lcov tracefile. */
#pragma once

#include "covfold/model/coverage.h"
#include "covfold/model/dialect.h"

struct tracefile_options {
    const char *path;
    struct strings comments;
};

/* Warns of what `dialect` cannot hold. Returns whether the run goes on. */
MUST_CHECK bool tracefile_write(const struct runtime *rt, const struct tracefile_options *options,
                                enum dialect dialect, const struct coverage *coverage);
