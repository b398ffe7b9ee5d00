/* verdicts.h - how the coverage fared at each gate. */
#pragma once

#include "covfold/model/totals.h"

struct verdict {
    bool passed;
    char *demand;  /* such as "line coverage of src/net must be at least 80%" */
    char *finding; /* such as "is 70.0% (7/10)"; reads on after "but" */
    enum metric metric;
    double rate, threshold; /* percent */
    bool is_of_ratchet;
    bool is_of_script; /* whose own words the terminal gets instead */
};

/* All zeros is a run without gates. */
struct verdicts {
    struct verdict *items;
    size_t count, capacity;
};

static inline void verdicts_free(struct verdicts *verdicts)
{
    for (size_t i = 0; i < verdicts->count; i++) {
        free(verdicts->items[i].demand);
        free(verdicts->items[i].finding);
    }
    free(verdicts->items);
}
