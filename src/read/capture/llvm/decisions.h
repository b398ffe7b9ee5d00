/* decisions.h - MC/DC: which conditions of a function's decisions were shown to matter. */
#pragma once

#include "mapping.h"

/* A bit for each way through each decision of a function, which is set if a run took that way. */
struct ways_taken {
    struct span bits; /* empty if the function never ran */
    bool is_of_18;    /* which numbers the ways otherwise than later releases */
};

/* Replaces `judged`. Returns false if the conditions do not make up their decisions. */
bool decisions_judge(const struct mapping *mapping, struct ways_taken taken,
                     struct decision_list *judged);
