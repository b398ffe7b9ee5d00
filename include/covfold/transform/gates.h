/* gates.h - judges the coverage by the --fail-under thresholds. */
#pragma once

#include "covfold/model/changes.h"
#include "covfold/model/verdicts.h"

/* A threshold for the changed lines, or for the files that match a pattern, taken together. */
struct gate {
    enum metric metric;
    bool patch;
    const char *pattern; /* NULL for all files */
    double percent;
};

struct gate_options {
    double fail_under[METRICS]; /* percent; 0 passes everything */
    VEC(struct gate) narrow;
    bool fail_on_unmeasured;
};

/* A verdict for each threshold that is set. `changes` is NULL without a diff or baseline. */
struct verdicts gates_judge(const struct gate_options *gates, const struct coverage *coverage,
                            const struct changes *changes);
