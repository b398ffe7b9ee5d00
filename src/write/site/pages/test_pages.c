#include "test_pages.h"

#include <inttypes.h>

#include "../markup/sorted_table.h"
#include "../names.h"

enum { LONGEST_NAME_IN_CELL = 80 };

enum { HEAD_TEST, HEAD_HIT, HEAD_UNIQUE };

struct test_list {
    VEC(struct test *) tests;
};

struct test *tests_find(const struct tests *tests, struct span name)
{
    return name_set_get(&tests->by_name, name);
}

static struct test *intern_test(struct tests *tests, struct span name)
{
    bool is_new;
    struct test *test = name_intern(&tests->by_name, &tests->arena, name, sizeof *test, &is_new);

    if (is_new)
        VEC_PUSH(tests->all, test);
    return test;
}

void tests_collect(struct tests *tests, const struct coverage *coverage)
{
    for (size_t i = 0; i < coverage->files.count; i++) {
        const struct file *file = coverage->files.items[i];

        for (size_t k = 0; k < file->sections.count; k++) {
            struct test *test = intern_test(tests, name_span(&file->sections.items[k]->test));

            tests->with_coverage += !test->has_coverage;
            test->has_coverage = true;
        }
    }
}

/* Names are matched as the model stores them: only word characters stay. */
static struct test *intern_described(struct tests *tests, struct span name)
{
    char *word = xspandup(name);

    for (char *c = word; *c; c++)
        if (!is_word_char(*c))
            *c = '_';
    struct test *test = intern_test(tests, span_of(word));

    free(word);
    return test;
}

void tests_describe(struct tests *tests, struct diag *diag, const char *path, struct span text)
{
    struct test *test = NULL;
    struct place place = { path, 0 };

    for (struct span line; span_take_line(&text, &line);) {
        place.line++;
        line = span_trim(line);
        if (span_take_prefix(&line, SPAN("TN:"))) {
            test = intern_described(tests, span_trim(line));
        } else if (test && span_take_prefix(&line, SPAN("TD:"))) {
            line = span_trim(line);
            if (test->description.size > 0)
                buffer_add_char(&test->description, line.size > 0 ? ' ' : '\n');
            buffer_add(&test->description, line);
        } else if (line.size > 0 && line.data[0] != '#') {
            diag_warn(diag, FAULT_FORMAT, place,
                      "expected TN: and then TD: lines, as gendesc writes them");
        }
    }
}

void tests_add_scores(const struct tests *tests, const struct test_sets *sets)
{
    for (size_t i = 0; i < sets->scores.count; i++) {
        const struct test_score *score = &sets->scores.items[i];
        struct test *test = tests_find(tests, score->name);

        test->hit += score->hit;
        test->unique += score->unique;
    }
}

void tests_free(struct tests *tests)
{
    for (size_t i = 0; i < tests->all.count; i++)
        buffer_free(&tests->all.items[i]->description);
    free(tests->all.items);
    name_set_free(&tests->by_name);
    arena_free(&tests->arena);
}

struct span shown_test_name(struct span name)
{
    return name.size > 0 ? name : SPAN("(unnamed)");
}

void set_test_name(struct page *page, struct span name)
{
    set_text(page, V_name, shown_test_name(name));
}

struct page_name test_only_page_name(struct span name)
{
    return page_name_for("tests-only", name);
}

static void set_score(struct page *page, struct test_score score)
{
    uint64_t found = page->node->totals.of[METRIC_LINES].found;

    set_test_name(page, score.name);
    set_ratio(page, METRIC_LINES, (struct ratio){ score.hit, found });
    set_in_doubt(page, page->node->doubted & DOUBTED_COUNTS);
    set_nonzero(page, V_unique, score.unique);
    set_html(page, V_unique_href);
    if (score.unique == 0)
        return;
    struct buffer *link =
        set_link(page, V_unique_href, page->site->tree.top, test_only_page_name(score.name).text);

    if (page->node->file)
        buffer_format(link, "#S%zu", page->node->number);
}

static void fill_file_test(struct page *page, const void *items, size_t index)
{
    set_score(page, ((const struct test_score *)items)[index]);
}

static void fill_test_set(struct page *page, const void *items, size_t index)
{
    const struct test_sets *sets = items;
    const struct test_set *set = &sets->sets.items[sets->used.items[index]];
    struct span *names = xcalloc(set->size, sizeof *names);
    size_t count = set->size;
    struct buffer *members = set_html(page, V_members);

    for (; set->size > 0; set = &sets->sets.items[set->smaller])
        names[set->size - 1] = sets->scores.items[set->section].name;
    for (size_t i = 0; i < count; i++) {
        set_test_name(page, names[i]);
        buffer_add(members, SPAN("<li>"));
        buffer_add(members, buffer_span(&page->values[V_name].text));
    }
    set_number(page, V_number, index + 1);
    free(names);
}

void set_file_tests(struct page *page, const struct test_sets *sets)
{
    set_number(page, V_test_count, sets->scores.count);
    set_list(page, V_tests, sets->scores.items, sets->scores.count, fill_file_test);
    set_list(page, V_test_sets, sets, sets->used.count, fill_test_set);
}

static void add_tests_cell(struct buffer *out, const void *data, uint32_t line,
                           const struct annotation *a)
{
    const struct test_sets *sets = data;

    (void)line;
    if (!a || !a->line || a->line->count == 0)
        return;
    size_t index = (size_t)(a->line - sets->file->all->lines.items);
    const struct test_set *set = &sets->sets.items[sets->of_line.items[index]];

    if (set->size == 0)
        return;
    buffer_add(out, SPAN("<button popovertarget=T"));
    buffer_add_number(out, set->number);
    buffer_add_char(out, '>');
    if (set->size == 1) {
        html_add_excerpt(out, shown_test_name(sets->scores.items[set->section].name),
                         LONGEST_NAME_IN_CELL);
    } else {
        buffer_add_number(out, set->size);
        buffer_add(out, SPAN(" tests"));
    }
    buffer_add(out, SPAN("</button>"));
}

struct line_column tests_column(const struct test_sets *sets)
{
    return (struct line_column){ add_tests_cell, sets };
}

static void fill_test(struct page *page, const void *items, size_t index)
{
    const struct test *test = ((struct test *const *)items)[index];

    set_score(page, (struct test_score){ name_span(&test->name), test->hit, test->unique });
    set_text(page, V_description, buffer_span(&test->description));
}

static int compare_tests(const void *left, const void *right)
{
    const struct test *a = *(struct test *const *)left;
    const struct test *b = *(struct test *const *)right;

    return compare_names(name_span(&a->name), name_span(&b->name));
}

/* Those with coverage, or those with a description; by name. The caller frees the list. */
static struct test_list list_tests(const struct site *site, const struct tests *tests,
                                   bool described)
{
    bool keep_unused = described && site->options->keep_descriptions;
    struct test_list list = { 0 };

    for (size_t i = 0; i < tests->all.count; i++) {
        struct test *test = tests->all.items[i];

        if ((test->has_coverage || keep_unused) && (!described || test->description.size > 0))
            VEC_PUSH(list.tests, test);
    }
    VEC_SORT(list.tests, compare_tests);
    return list;
}

static double sort_key(const void *items, size_t row, size_t head)
{
    const struct test *test = ((struct test *const *)items)[row];

    return (double)(head == HEAD_HIT ? test->hit : test->unique);
}

void tests_page_write(const struct site *site, const struct tests *tests)
{
    static const struct table_head heads[] = {
        [HEAD_TEST] = { "Test", .suffix = "name" },
        [HEAD_HIT] = { "Lines hit", "l", .kind = "rate" },
        [HEAD_UNIQUE] = { "Only this test", "only", .falls = true },
    };
    struct page *page = page_begin(site, 0, site->tree.top, "Tests");
    struct test_list list = list_tests(site, tests, false);

    set_flag(page, V_in_tests, true);
    sorted_table_save(page, &(struct sorted_table){
                                .template = TEMPLATE_TESTS,
                                .name = "tests",
                                .rows = { list.tests.items, list.tests.count, fill_test },
                                .heads = heads,
                                .head_count = COUNT_OF(heads),
                                .key = sort_key,
                            });
    free(list.tests.items);
}

void descriptions_page_write(const struct site *site, const struct tests *tests)
{
    struct page *page = page_begin(site, 0, site->tree.top, "Test descriptions");
    struct test_list list = list_tests(site, tests, true);

    set_list(page, V_rows, list.tests.items, list.tests.count, fill_test);
    page_save_in_pieces(page, TEMPLATE_DESCRIPTIONS, "descriptions");
    free(list.tests.items);
}
