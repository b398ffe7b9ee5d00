/* gates.h - judges the coverage by the --fail-under thresholds. */
#pragma once

#include "covfold/model/doubts.h"
#include "covfold/model/grouping.h"
#include "covfold/model/history.h"
#include "covfold/model/verdicts.h"

enum gate_scope {
    GATE_TOGETHER,
    GATE_PATCH, /* the records on changed lines */
    GATE_EACH_FILE,
    GATE_MISSED, /* goes by `most_missed`, and not by `percent` */
};

/* A threshold for the files that match a pattern, or that "@owner" owns. */
struct gate {
    enum metric metric;
    enum gate_scope scope;
    const char *pattern; /* NULL for all files */
    double percent;
    uint64_t most_missed;
};

/* One --ignore-lost. */
struct ignored_loss {
    const char *pattern;
    struct line_range lines;
};

struct gate_options {
    double fail_under[METRICS]; /* percent; 0 passes everything */
    VEC(struct gate) narrow;
    bool fail_on_unmeasured, fail_on_lost, fail_on_drop;
    double most_drop; /* percentage points */
    bool accepts_drop;
    VEC(struct ignored_loss) ignored_losses;
};

/* What gates look at. All but the first two may be NULL. */
struct judged {
    const struct coverage *coverage;
    const struct doubts *doubts;
    const struct changes *changes;
    const struct grouping *owners;
    struct history *history; /* whose `today` is given the ratchet's mark */
    bool any_case;           /* of patterns */
};

/* A verdict for each gate that is set. One fails if a doubt could sway it. */
struct verdicts gates_judge(const struct gate_options *gates, const struct judged *judged,
                            struct diag *diag);
