/* wording.h - what the summaries say alike. */
#pragma once

#include "covfold/write/outputs.h"

/* Lines always have a place in a summary, and the other kinds if there are any. */
static inline bool metric_is_shown(const struct coverage *coverage, enum metric metric)
{
    return metric == METRIC_LINES || coverage->totals.of[metric].found > 0;
}

/* The same where a baseline may have had kinds that are now gone. */
static inline bool metric_is_compared(const struct coverage *coverage,
                                      const struct totals *baseline, enum metric metric)
{
    return metric_is_shown(coverage, metric) || baseline->of[metric].found > 0;
}

#define PARTIAL_HEADING "Changed lines that are partly covered"
#define UNMEASURED_HEADING "Changed code that nothing measures"

/* Whether some of what is new and missed since the baseline is not among the patch's lines. */
static inline bool patch_lacks_new_misses(const struct changes *changes)
{
    return !changes->has_diff || changes->counts.of[METRIC_LINES][CHANGE_INCLUDED_MISSED] > 0;
}

enum { MOST_LISTED_DOUBTS = 5 };

/* The sentences that a reader needs before any figure: the first few doubts, and the like.
 * `changes` may be NULL. The caller frees them. */
struct strings list_notices(const struct changes *changes, const struct doubts *doubts);
/* The verdict at `index`, with those that failed first. */
const struct verdict *verdict_by_result(const struct verdicts *verdicts, size_t index);

struct phrase {
    char text[48];
};

/* "Lines". */
struct phrase metric_heading(enum metric metric);
/* "83.3%", or "-" for 0 of 0. */
struct phrase rate_phrase(struct ratio ratio);
/* "5/6". */
struct phrase fraction_phrase(struct ratio ratio);
/* The difference in percentage points, such as "+1.25"; "-" if either has no rate. */
struct phrase trend_phrase(struct ratio before, struct ratio now);
