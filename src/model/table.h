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
    /* Optional: a quicker test for equal keys, which may rely on names being interned. */
    bool (*alike)(const void *a, const void *b);
};

static ALWAYS_INLINE void *record_at(const void *items, size_t index, struct record_kind kind)
{
    return (char *)items + index * kind.size;
}

/* Merges two sorted runs into `out`. Returns how many records are left. */
static ALWAYS_INLINE size_t runs_merge(char *out, const char *left, size_t left_count,
                                       const char *right, size_t right_count,
                                       struct record_kind kind)
{
    const char *left_end = left + left_count * kind.size,
               *right_end = right + right_count * kind.size;
    size_t count = left_count + right_count;

    for (; left < left_end && right < right_end; out += kind.size) {
        int order = kind.compare(left, right);
        memcpy(out, order <= 0 ? left : right, kind.size);
        if (order == 0) {
            kind.combine(out, right);
            count--;
        }
        left += order <= 0 ? kind.size : 0;
        right += order >= 0 ? kind.size : 0;
    }
    memcpy(out, left, (size_t)(left_end - left));
    memcpy(out + (left_end - left), right, (size_t)(right_end - right));
    return count;
}

/* Where the run that is known to reach `end` stops ascending. */
static ALWAYS_INLINE size_t run_end(const struct table *table, size_t end, struct record_kind kind)
{
    while (end < table->count && kind.compare(record_at(table->items, end - 1, kind),
                                              record_at(table->items, end, kind)) < 0)
        end++;
    return end;
}

/* Sorts the records from `first` on, and returns how many are left. It merges the runs that are
 * there, since a tail is mostly a few sections, each in order. `spare` has room for the table. */
static ALWAYS_INLINE size_t sort_tail(const struct table *table, size_t first, void *spare,
                                      struct record_kind kind)
{
    VEC(size_t) sizes = { 0 };
    void *tail = record_at(table->items, first, kind), *from = tail, *to = spare;
    size_t count = table->count - first;

    for (size_t end; first < table->count; first = end) {
        end = run_end(table, first + 1, kind);
        VEC_PUSH(sizes, end - first);
    }
    for (; sizes.count > 1; sizes.count = (sizes.count + 1) / 2) {
        count = 0;
        for (size_t run = 0, at = 0; run < sizes.count; run += 2) {
            size_t left = sizes.items[run],
                   right = run + 1 < sizes.count ? sizes.items[run + 1] : 0;
            count += sizes.items[run / 2] =
                runs_merge(record_at(to, count, kind), record_at(from, at, kind), left,
                           record_at(from, at + left, kind), right, kind);
            at += left + right;
        }
        to = from;
        from = from == tail ? spare : tail;
    }
    if (from != tail)
        memcpy(tail, from, count * kind.size);
    free(sizes.items);
    return count;
}

/* Makes the whole table one sorted run. */
static ALWAYS_INLINE void table_settle(struct table *table, struct record_kind kind)
{
    size_t sorted = run_end(table, MIN(MAX(table->sorted, 1), table->count), kind);

    if (sorted < table->count) {
        void *merged = xreallocarray(NULL, table->count, kind.size);
        size_t newcomers = sort_tail(table, sorted, merged, kind);
        sorted = runs_merge(merged, table->items, sorted, record_at(table->items, sorted, kind),
                            newcomers, kind);
        free(table->items);
        table->items = xreallocarray(merged, sorted, kind.size);
        table->count = table->capacity = sorted;
    }
    table->sorted = sorted;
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

/* Combines pair after pair for as long as their keys agree, and returns how many did. */
static ALWAYS_INLINE size_t combine_alike(char *into, const char *from, size_t most,
                                          struct record_kind kind)
{
    size_t at = 0;

    for (; at < most * kind.size; at += kind.size) {
        if (kind.alike ? !kind.alike(into + at, from + at) : kind.compare(into + at, from + at))
            break;
        kind.combine(into + at, from + at);
    }
    return at / kind.size;
}

static ALWAYS_INLINE void table_merge(struct table *into, const struct table *from,
                                      struct record_kind kind)
{
    size_t done = 0;

    if (from->count == 0)
        return;
    if (into->count == 0) {
        into->items = xreallocarray(into->items, from->count, kind.size);
        into->count = into->capacity = done = from->count;
        into->sorted = 0;
        memcpy(into->items, from->items, from->count * kind.size);
    }
    /* Runs of one build list their records in one order, so one search usually serves them all. */
    for (size_t next = 0; done < from->count;) {
        const void *record = record_at(from->items, done, kind);
        next = table_seek(into, record, next, kind);
        size_t alike = combine_alike(record_at(into->items, next, kind), record,
                                     MIN(into->sorted - next, from->count - done), kind);
        next += alike;
        done += MAX(alike, 1);
        if (alike > 0)
            continue;
        if (into->count == into->capacity)
            into->items = vec_grow(into->items, &into->capacity, kind.size);
        memcpy(record_at(into->items, into->count++, kind), record, kind.size);
    }
    if (into->count - into->sorted > into->sorted / 4)
        table_settle(into, kind);
}
