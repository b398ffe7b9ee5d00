/* tracefile.h - writes the model as an lcov tracefile. */
#pragma once

#include "covfold/base/memory.h"

/* The syntax: covfold's own, or what a release of lcov reads. */
enum dialect {
    DIALECT_OWN,     /* FN and FNDA, and whatever else the inputs had */
    DIALECT_COVFOLD, /* the same, and as comments all else that the model holds */
    DIALECT_1_16,
    DIALECT_2_0,
    DIALECT_2_5,
    DIALECTS
};

/* As --dialect takes it; NULL for DIALECT_OWN. */
const char *dialect_name(enum dialect dialect);

static inline bool dialect_is_of_lcov(enum dialect dialect)
{
    return dialect >= DIALECT_1_16;
}

struct tracefile_options {
    struct strings comments;
    enum dialect dialect;
    bool of_capture; /* end lines and flags are in no input, so leaving them out loses nothing */
};

/* That of the tracefile at `path`, whose name may decide it. */
enum dialect tracefile_dialect(const struct tracefile_options *options, const char *path);
