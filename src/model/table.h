/* table.h - merging into a table of any kind of record.
 *
 * A table is a sorted run without repeats, and after it a tail of newcomers in any order. A record
 * that the run has is combined in place. The tail is sorted in when it has grown by a share of the
 * run, so no order of input is quadratic and the table stays near the size of the result.
 *
 * The functions are always inlined, so that each caller gets a copy made for its `kind`. */
#pragma once

#include "covfold/model/records.h"

struct record_kind {
    size_t size;
    int (*compare)(const void *a, const void *b);
    void (*combine)(void *into, const void *from);
};

static ALWAYS_INLINE void *record_at(const void *items, size_t index, struct record_kind kind)
{
    return (char *)items + index * kind.size;
}

/* Appends `record` to a sorted run of `count`, or combines it with the last. Returns the count. */
static ALWAYS_INLINE size_t run_append(void *run, size_t count, const void *record,
                                       struct record_kind kind)
{
    if (count > 0 && kind.compare(record_at(run, count - 1, kind), record) == 0) {
        kind.combine(record_at(run, count - 1, kind), record);
        return count;
    }
    memcpy(record_at(run, count, kind), record, kind.size);
    return count + 1;
}

/* Merges two sorted runs into `out`. Returns how many records are left. */
static ALWAYS_INLINE size_t runs_merge(void *out, const void *left, size_t left_count,
                                       const void *right, size_t right_count,
                                       struct record_kind kind)
{
    size_t count = 0;

    for (size_t l = 0, r = 0; l < left_count || r < right_count;) {
        bool left_first = r == right_count ||
                          (l < left_count &&
                           kind.compare(record_at(left, l, kind), record_at(right, r, kind)) <= 0);
        count =
            run_append(out, count,
                       left_first ? record_at(left, l++, kind) : record_at(right, r++, kind), kind);
    }
    return count;
}

/* Makes the whole table one sorted run. */
static ALWAYS_INLINE void table_settle(struct table *table, struct record_kind kind)
{
    size_t sorted = MIN(MAX(table->sorted, 1), table->count);

    while (sorted < table->count && kind.compare(record_at(table->items, sorted - 1, kind),
                                                 record_at(table->items, sorted, kind)) < 0)
        sorted++;
    if (sorted < table->count) {
        void *tail = record_at(table->items, sorted, kind);
        void *merged = xreallocarray(NULL, table->count, kind.size);
        qsort(tail, table->count - sorted, kind.size, kind.compare);
        sorted = runs_merge(merged, table->items, sorted, tail, table->count - sorted, kind);
        free(table->items);
        table->items = xreallocarray(merged, sorted, kind.size);
        table->count = table->capacity = sorted;
    }
    table->sorted = sorted;
}

/* Settles a table whose records may have been edited, or sorted by another order. */
static ALWAYS_INLINE void table_sort(struct table *table, struct record_kind kind)
{
    table->sorted = 0;
    table_settle(table, kind);
}

/* The index of the first sorted record that is not before `record`. It looks near `hint` first. */
static ALWAYS_INLINE size_t table_seek(const struct table *table, const void *record, size_t hint,
                                       struct record_kind kind)
{
    size_t low = 0, high = table->sorted;

    if (hint < high && kind.compare(record_at(table->items, hint, kind), record) < 0) {
        size_t step = 1;
        for (low = hint + 1; low + step <= high; low += step, step *= 2)
            if (kind.compare(record_at(table->items, low + step - 1, kind), record) >= 0)
                break;
        high = MIN(high, low + step);
    } else {
        high = MIN(high, hint);
    }
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (kind.compare(record_at(table->items, middle, kind), record) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static ALWAYS_INLINE bool table_has_at(const struct table *table, size_t index, const void *record,
                                       struct record_kind kind)
{
    return index < table->sorted && kind.compare(record_at(table->items, index, kind), record) == 0;
}

static ALWAYS_INLINE void table_merge(struct table *table, const struct table *from,
                                      struct record_kind kind)
{
    struct table into = *table; /* A copy stays in registers. */

    if (into.count == 0 && from->count > 0) {
        into.items = xreallocarray(into.items, from->count, kind.size);
        into.count = into.capacity = from->count;
        memcpy(into.items, from->items, from->count * kind.size);
    } else {
        /* Runs of one build list their records in one order, so try the next before searching. */
        for (size_t i = 0, count = from->count, next = 0; i < count; i++) {
            const void *record = record_at(from->items, i, kind);
            if (LIKELY(table_has_at(&into, next, record, kind)) ||
                table_has_at(&into, next = table_seek(&into, record, next, kind), record, kind)) {
                kind.combine(record_at(into.items, next++, kind), record);
                continue;
            }
            if (into.count == into.capacity) {
                size_t capacity = into.capacity;
                into.items = vec_grow(into.items, &capacity, kind.size);
                into.capacity = capacity;
            }
            memcpy(record_at(into.items, into.count++, kind), record, kind.size);
        }
    }
    *table = into;
    if (into.count - into.sorted > into.sorted / 4)
        table_settle(table, kind);
}
