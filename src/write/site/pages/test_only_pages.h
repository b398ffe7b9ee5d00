/* test_only_pages.h - a page for each test, with the lines that no other test hits. */
#pragma once

#include "test_pages.h"

/* Lines of code, one after another, that one test alone hits. */
struct sole_run {
    const struct test *test;
    const struct tree_node *file;
    struct line_range range;
    uint32_t lines;
};

struct sole_runs {
    VEC(struct sole_run) all;
};

/* Safe on any thread. */
struct sole_runs sole_runs_of(const struct tests *tests, const struct test_sets *sets,
                              const struct tree_node *file);
/* Takes the runs of each of the tree's files, and frees them. */
void test_only_pages_write(const struct site *site, struct sole_runs *of_files);
