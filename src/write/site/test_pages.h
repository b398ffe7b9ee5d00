/* test_pages.h - what the site says about tests: their scores and their descriptions. */
#pragma once

#include <stdatomic.h>

#include "line_column.h"
#include "page.h"
#include "test_sets.h"

struct test {
    struct name name;
    struct buffer description;
    bool has_coverage;
    _Atomic uint64_t hit, unique; /* lines, as in struct test_score */
};

/* All zeros is empty. */
struct tests {
    VEC(struct test *) all;
    struct name_set by_name;
    size_t with_coverage;
    struct arena arena;
};

void tests_collect(struct tests *tests, const struct coverage *coverage);
/* Takes the "TN:" and "TD:" lines that gendesc writes. `path` is for messages. */
void tests_describe(struct tests *tests, struct diag *diag, const char *path, struct span text);
/* Adds a file's scores. Safe on any thread. */
void tests_add_scores(const struct tests *tests, const struct test_sets *sets);
void tests_free(struct tests *tests);

/* Sets `name`, also for the test that has none. */
void set_test_name(struct page *page, struct span name);
/* Sets the values of a source page that list tests. */
void set_file_tests(struct page *page, const struct test_sets *sets);
/* Gives each line a button that opens the list of its tests. */
struct line_column tests_column(const struct test_sets *sets);

void tests_page_write(const struct site *site, const struct tests *tests);
void descriptions_page_write(const struct site *site, const struct tests *tests);
