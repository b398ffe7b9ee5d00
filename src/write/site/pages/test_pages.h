/* test_pages.h - what the site says about tests: their scores and their descriptions. */
#pragma once

#include <stdatomic.h>

#include "../listing/line_column.h"
#include "../listing/test_sets.h"
#include "../markup/pieces.h"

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
struct test *tests_find(const struct tests *tests, struct span name); /* or NULL */
/* Adds a file's scores. Safe on any thread. */
void tests_add_scores(const struct tests *tests, const struct test_sets *sets);
void tests_free(struct tests *tests);

/* Both have words for the test that has no name. The second sets `name`. */
struct span shown_test_name(struct span name);
void set_test_name(struct page *page, struct span name);
/* Of the page that lists what only this test hits. */
struct page_name test_only_page_name(struct span name);
/* Sets the values of a source page that list tests. */
void set_file_tests(struct page *page, const struct test_sets *sets);
/* Gives each line a button that opens the list of its tests. */
struct line_column tests_column(const struct test_sets *sets);

void tests_page_write(const struct site *site, const struct tests *tests);
void descriptions_page_write(const struct site *site, const struct tests *tests);
