/* footprints.h - which records each test hits, in a bit for each. A section for each test would
 * repeat every record of the file, hit or not, and thousands of tests would not fit. */
#pragma once

#include "covfold/base/name.h"
#include "covfold/model/totals.h"

/* A record that some test hits; or with METRICS, a section that it has. */
struct point {
    struct name key;
    uint32_t index;
    enum metric metric;
    union {
        struct line line;
        struct function function;
        struct branch branch;
        struct condition condition;
        struct region region;
        const struct section *section;
    };
};

enum { WORD_BITS = 64 };

/* Of the points from `index * WORD_BITS` on. */
struct __attribute__((packed, aligned(4))) point_word {
    uint64_t bits;
    uint32_t index;
};

/* Tests that hit the same points share the words. */
struct footprint {
    const struct point_word *words; /* in any order; only those that are not 0 */
    uint32_t word_count;
    uint32_t test; /* an index into the coverage's `tests` */
};

/* Of one file. All zeros is an empty one. */
struct footprints {
    VEC(struct point *) points;
    VEC(struct footprint) all; /* one for each section, so a test may have several */
    struct name_set keys, bit_sets;
    VEC(uint64_t) marked; /* a bit for each point; all 0 between footprints */
    struct arena arena;
};

/* The names of `records` must be interned in the file. `section`, unless NULL, is a point too. */
void footprints_add(struct footprints *footprints, uint32_t test, const struct section *records,
                    const struct section *section);
/* Leaves one footprint for each test. */
void footprints_join(struct footprints *footprints);
/* Its record in the file's `all`, or NULL if a filter has dropped that since. */
const void *point_record(const struct point *point, const struct section *all);
/* Accepts NULL. */
void footprints_free(struct footprints *footprints);

/* How many of its points are among `points`, which has a bit for each of the file's. */
uint64_t footprint_count(const struct footprint *footprint, const uint64_t *points);

struct point_cursor {
    const struct footprint *footprint;
    size_t point; /* an index into `points` */
    uint32_t words_taken;
    uint64_t bits;
};

/* Moves to the next point of the footprint. Returns false after the last. */
static inline bool point_next(struct point_cursor *at)
{
    if (!at->bits && at->words_taken == at->footprint->word_count)
        return false;
    if (!at->bits)
        at->bits = at->footprint->words[at->words_taken++].bits;
    at->point = (size_t)at->footprint->words[at->words_taken - 1].index * WORD_BITS +
                (size_t)__builtin_ctzll(at->bits);
    at->bits &= at->bits - 1;
    return true;
}

/* A row of `covfold tests`. */
struct test_row {
    const char *name;
    uint32_t test;
    uint64_t hit, unique; /* lines */
};

struct test_rows {
    struct test_row *items;
    size_t count, capacity;
    bool is_every_test; /* a change cannot be judged, so even tests that the data lacks must run */
};
