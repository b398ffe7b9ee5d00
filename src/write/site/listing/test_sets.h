/* test_sets.h - which tests hit each line of a file. Lines with the same tests share a set. */
#pragma once

#include "covfold/model/coverage.h"

/* A set is a smaller one and one more test. Set 0 is empty. */
struct test_set {
    size_t smaller;
    size_t section; /* the test, as an index of the file's sections */
    size_t size;
    size_t number; /* from 1, in order of first use, if some line has this set; else 0 */
    size_t grown;  /* while building: the last set that was made from this one */
};

struct test_score {
    struct span name;
    uint64_t hit;
    uint64_t unique; /* lines that no other test hits */
};

/* All zeros is empty. */
struct test_sets {
    const struct file *file;
    VEC(struct test_set) sets;
    VEC(size_t) of_line;           /* a set for each of all->lines */
    VEC(size_t) used;              /* the sets that lines have, by `number` */
    VEC(struct test_score) scores; /* for each section */
};

/* Replaces the contents. Takes time in proportion to the file's line records. */
void test_sets_build(struct test_sets *tests, const struct file *file);
void test_sets_free(struct test_sets *tests);
