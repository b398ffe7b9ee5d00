#include "covfold/model/line_set.h"

void line_set_add(struct line_set *set, uint32_t first, uint32_t last)
{
    if (first > last)
        return;
    while (set->ranges.count > 0 &&
           set->ranges.items[set->ranges.count - 1].last + UINT64_C(1) >= first) {
        struct line_range overlapped = set->ranges.items[--set->ranges.count];

        first = MIN(first, overlapped.first);
        last = MAX(last, overlapped.last);
    }
    VEC_PUSH(set->ranges, (struct line_range){ first, last });
}

static int compare_ranges(const void *a, const void *b)
{
    return COMPARE(((const struct line_range *)a)->first, ((const struct line_range *)b)->first);
}

struct line_set line_set_of(struct line_range *ranges, size_t count)
{
    struct line_set set = { 0 };

    if (count > 0)
        qsort(ranges, count, sizeof *ranges, compare_ranges);
    for (size_t i = 0; i < count; i++)
        line_set_add(&set, ranges[i].first, ranges[i].last);
    free(ranges);
    return set;
}

void line_set_join(struct line_set *set, const struct line_set *other)
{
    if (other->ranges.count == 0)
        return;
    for (size_t i = 0; i < other->ranges.count; i++)
        VEC_PUSH(set->ranges, other->ranges.items[i]);
    *set = line_set_of(set->ranges.items, set->ranges.count);
}

static int compare_with_range(const void *key, const void *item)
{
    uint32_t line = *(const uint32_t *)key;
    const struct line_range *range = item;

    return (line > range->last) - (line < range->first);
}

bool line_set_has(const struct line_set *set, uint32_t line)
{
    return set->ranges.count > 0 && bsearch(&line, set->ranges.items, set->ranges.count,
                                            sizeof *set->ranges.items, compare_with_range);
}

void line_set_free(struct line_set *set)
{
    free(set->ranges.items);
    *set = (struct line_set){ 0 };
}
