/* runtime.h - what every step of a run shares. */
#pragma once

#include "covfold/base/diag.h"

struct runtime {
    struct diag *diag;
    struct staging *staging;
    struct progress *progress; /* NULL unless standard error is a terminal */
    unsigned threads;          /* at least 1 */
};
