/* totals.h - hit and found, always derived from the records. */
#pragma once

#include "covfold/base/buffer.h"
#include "covfold/model/records.h"

enum metric {
    METRIC_LINES,
    METRIC_FUNCTIONS,
    METRIC_BRANCHES,
    METRIC_CONDITIONS,
    METRIC_REGIONS,
    METRICS
};
/* Those that lcov knows come first. Only their records are compared with a baseline's. */
#define LCOV_METRICS METRIC_REGIONS

/* "lines", "functions", "branches", "conditions" or "regions". */
const char *metric_name(enum metric metric);
/* "line" and so on. */
const char *metric_singular(enum metric metric);

struct ratio {
    uint64_t hit, found;
};

static inline void ratio_add(struct ratio *sum, struct ratio part)
{
    sum->hit += part.hit;
    sum->found += part.found;
}

static inline struct ratio region_share(const struct region *region)
{
    return (struct ratio){ region->count > 0 ? region->weight : 0, region->weight };
}

static inline uint64_t ratio_missed(struct ratio ratio)
{
    return ratio.found - ratio.hit;
}

/* In percent; 0 for 0 of 0. One division, so that a rate which equals a threshold on paper does so
 * as a double. */
static inline double ratio_rate(struct ratio ratio)
{
    return ratio.found > 0 ? 100 * (double)ratio.hit / (double)ratio.found : 0;
}

struct totals {
    struct ratio of[METRICS];
};

static inline uint64_t missed_lines_of(const struct totals *totals)
{
    return ratio_missed(totals->of[METRIC_LINES]);
}

/* With `fold_aliases`, the functions that start on one line count as one, hit if any is. */
struct totals section_totals(const struct section *section, bool fold_aliases);
void totals_add(struct totals *sum, const struct totals *part);

struct percent {
    char text[16];
};

/* Such as "83.3", with up to 6 decimals. It is 0 or 100 only if exactly so, and "-" for 0 of 0. */
struct percent ratio_percent(struct ratio ratio, unsigned decimals);

/* As JSON (json_text.h): the members "hit" and "found"; an object of those two; and such an object
 * for each metric, but for conditions and regions if there are none. */
void json_put_hits(struct buffer *out, struct ratio ratio);
void json_put_ratio(struct buffer *out, const char *key, struct ratio ratio);
void json_put_totals(struct buffer *out, const struct totals *totals);
