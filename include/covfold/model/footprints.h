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

/* Tests that hit the same points share the words. */
struct footprint {
    const uint64_t *words;
    uint32_t word_count;
    uint32_t test; /* an index into the coverage's `tests` */
};

/* Of one file. All zeros is an empty one. */
struct footprints {
    VEC(struct point *) points;
    VEC(struct footprint) all; /* one for each section, so a test may have several */
    struct name_set keys, bit_sets;
    struct arena arena;
};

/* The names of `records` must be interned in the file. `section`, unless NULL, is a point too. */
void footprints_add(struct footprints *footprints, uint32_t test, const struct section *records,
                    const struct section *section);
/* Its record in the file's `all`, or NULL if a filter has dropped that since. */
const void *point_record(const struct point *point, const struct section *all);
/* Accepts NULL. */
void footprints_free(struct footprints *footprints);

enum { WORD_BITS = 64 };

static inline bool footprint_has(const struct footprint *footprint, size_t point)
{
    return point / WORD_BITS < footprint->word_count &&
           footprint->words[point / WORD_BITS] >> point % WORD_BITS & 1;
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
