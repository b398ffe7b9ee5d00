/* tracefile.h - writes the model as an lcov tracefile. */
#pragma once

#include "covfold/base/memory.h"

/* The syntax: covfold's own, or what a release of lcov reads. */
enum dialect {
    DIALECT_OWN, /* FN and FNDA, and whatever else the inputs had */
    DIALECT_1_16,
    DIALECT_2_0,
    DIALECT_2_5,
};

/* The release's number; NULL for covfold's own. */
const char *dialect_name(enum dialect dialect);

struct tracefile_options {
    struct strings comments;
    enum dialect dialect;
    bool of_capture; /* end lines and flags are in no input, so leaving them out loses nothing */
};
