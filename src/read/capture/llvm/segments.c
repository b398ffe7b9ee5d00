#include "segments.h"

static struct region_sum *slot_for(const struct region_sums *sums, const struct region_sum *wanted)
{
    const uint64_t odd = 0x9E3779B97F4A7C15;
    uint64_t hash =
        (wanted->start ^ wanted->start >> 22 ^ wanted->end << 21 ^ wanted->end >> 21) * odd;

    for (size_t at = hash >> 32;; at++) {
        struct region_sum *slot = &sums->slots[at & (sums->capacity - 1)];

        if (!slot->is_used || (slot->start == wanted->start && slot->end == wanted->end &&
                               slot->kind == wanted->kind))
            return slot;
    }
}

/* Sums wrap, so that a negative count of one template instance is made up for by the others. */
static void add_sum(struct region_sums *sums, struct region_sum sum)
{
    if (4 * sums->count >= 3 * sums->capacity) {
        struct region_sums old = *sums;

        *sums = (struct region_sums){ .capacity = MAX(2 * old.capacity, 64) };
        sums->slots = xcalloc(sums->capacity, sizeof *sums->slots);
        region_sums_move(sums, &old);
    }
    struct region_sum *slot = slot_for(sums, &sum);

    sums->count += !slot->is_used;
    sum.count += slot->count;
    *slot = sum;
}

void region_sums_add(struct region_sums *sums, const struct llvm_region *region)
{
    add_sum(sums,
            (struct region_sum){ region->start, region->end, region->count, region->kind, true });
}

void region_sums_move(struct region_sums *into, struct region_sums *from)
{
    if (from->count > into->count && from->capacity >= into->capacity) {
        struct region_sums larger = *from;

        *from = *into;
        *into = larger;
    }
    for (size_t i = 0; i < from->capacity; i++)
        if (from->slots[i].is_used)
            add_sum(into, from->slots[i]);
    free(from->slots);
    *from = (struct region_sums){ 0 };
}

static int compare_outer_first(const void *left, const void *right)
{
    const struct region_sum *a = left, *b = right;

    if (a->start != b->start)
        return COMPARE(a->start, b->start);
    return a->end != b->end ? COMPARE(b->end, a->end) : COMPARE(a->kind, b->kind);
}

/* Deals them to their lines first, which leaves little to compare. */
static struct region_sum *sorted_copy(const struct region_sum *all, size_t count)
{
    size_t *ends = xcalloc(count + 1, sizeof *ends);
    struct region_sum *sorted = xreallocarray(NULL, count, sizeof *sorted);
    uint64_t lines = 1;

    for (size_t i = 0; i < count; i++)
        lines = MAX(lines, line_of(all[i].start) + UINT64_C(1));
    for (size_t i = 0; i < count; i++)
        ends[line_of(all[i].start) * count / lines + 1]++;
    for (size_t i = 0; i < count; i++)
        ends[i + 1] += ends[i];
    for (size_t i = 0; i < count; i++)
        sorted[ends[line_of(all[i].start) * count / lines]++] = all[i];
    for (size_t i = 0, first = 0; i < count; first = ends[i++])
        if (ends[i] > first + 1)
            qsort(sorted + first, ends[i] - first, sizeof *sorted, compare_outer_first);
    free(ends);
    return sorted;
}

/* Ends the hash table. Of several kinds at one place, the first counts. */
static void put_in_order(struct region_sums *sums)
{
    struct region_sum *all = sums->slots;
    size_t used = 0;

    for (size_t i = 0; i < sums->capacity; i++)
        if (all[i].is_used)
            all[used++] = all[i];
    all = sorted_copy(all, used);
    free(sums->slots);
    sums->slots = all;
    sums->count = 0;
    for (size_t i = 0; i < used; i++)
        if (i == 0 || all[i].start != all[i - 1].start || all[i].end != all[i - 1].end)
            all[sums->count++] = all[i];
}

typedef VEC(const struct region_sum *) sum_list;

static int compare_ends(const void *left, const void *right)
{
    const struct region_sum *a = *(const struct region_sum *const *)left;
    const struct region_sum *b = *(const struct region_sum *const *)right;

    return a->end != b->end ? COMPARE(a->end, b->end) : COMPARE(a, b);
}

/* A walk through the text, from the start of one region to that of the next. */
struct sweep {
    segment_list *segments;
    sum_list begun;  /* the latest last; some below it may have ended */
    sum_list by_end; /* all that have any text */
    size_t ended;    /* of those */
};

static struct segment segment_in(const struct region_sum *region, position start)
{
    bool has_count = region && region->kind != REGION_SKIPPED;

    return (struct segment){ start, has_count ? region->count : 0, has_count,
                             .is_gap = has_count && region->kind == REGION_GAP };
}

/* Goes on with a region that began earlier, or with none. */
static void resume(struct sweep *sweep, const struct region_sum *region, position start)
{
    struct segment segment = segment_in(region, start);
    size_t count = sweep->segments->count;
    struct segment last =
        count > 0 ? sweep->segments->items[count - 1] : (struct segment){ .begins_region = true };

    if (!region || last.begins_region || last.has_count != segment.has_count ||
        last.count != segment.count)
        VEC_PUSH(*sweep->segments, segment);
}

static const struct region_sum *innermost_at(struct sweep *sweep, position now)
{
    sum_list *begun = &sweep->begun;

    while (begun->count > 0 && begun->items[begun->count - 1]->end <= now)
        begun->count--;
    return begun->count > 0 ? begun->items[begun->count - 1] : NULL;
}

/* The text before each end belongs to the innermost of the regions that end there, even where
 * regions overlap without nesting. */
static void pass_ends(struct sweep *sweep, position now)
{
    const struct region_sum **ends = sweep->by_end.items, *before = NULL;

    for (size_t i = sweep->ended; i < sweep->by_end.count && ends[i]->end <= now; i++) {
        sweep->ended++;
        if (i + 1 < sweep->by_end.count && ends[i + 1]->end == ends[i]->end)
            continue;
        if (before)
            resume(sweep, ends[i], before->end);
        before = ends[i];
    }
    if (before && before->end != now)
        resume(sweep, innermost_at(sweep, now), before->end);
}

static void begin(struct sweep *sweep, const struct region_sum *counted,
                  const struct region_sum *region)
{
    struct segment segment = segment_in(counted, region->start);

    segment.begins_region = region->kind != REGION_GAP;
    VEC_PUSH(*sweep->segments, segment);
}

/* A region without text has the count of the one around it; or none, if it is the file's last. */
static void pass_empty(struct sweep *sweep, const struct region_sum *region, bool is_last)
{
    const struct region_sum *outer = innermost_at(sweep, region->start);
    bool is_skipped = is_last || region->kind == REGION_SKIPPED;

    begin(sweep, is_skipped ? NULL : outer ? outer : region, region);
    if (is_skipped && outer)
        resume(sweep, outer, region->start);
}

void region_sums_flatten(struct region_sums *sums, segment_list *segments)
{
    struct sweep sweep = { .segments = segments };

    segments->count = 0;
    put_in_order(sums);
    for (size_t i = 0; i < sums->count; i++)
        if (sums->slots[i].start < sums->slots[i].end)
            VEC_PUSH(sweep.by_end, &sums->slots[i]);
    VEC_SORT(sweep.by_end, compare_ends);
    for (size_t i = 0; i < sums->count; i++) {
        const struct region_sum *region = &sums->slots[i];
        bool is_last = i + 1 == sums->count;

        pass_ends(&sweep, region->start);
        if (region->start == region->end) {
            pass_empty(&sweep, region, is_last);
            continue;
        }
        if (is_last || region[1].start != region->start)
            begin(&sweep, region, region);
        VEC_PUSH(sweep.begun, region);
    }
    pass_ends(&sweep, UINT64_MAX);
    free(sweep.begun.items);
    free(sweep.by_end.items);
    free(sums->slots);
    *sums = (struct region_sums){ 0 };
}
