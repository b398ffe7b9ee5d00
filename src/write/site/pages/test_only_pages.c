#include "test_only_pages.h"

#include "indexes.h"

/* The runs of one test in one file. */
struct row {
    const struct sole_run *runs;
    size_t count;
};

struct sole_runs sole_runs_of(const struct tests *tests, const struct test_sets *sets,
                              const struct tree_node *file)
{
    struct sole_runs runs = { 0 };

    for (size_t i = 0; i < sets->of_line.count; i++) {
        const struct test_set *set = &sets->sets.items[sets->of_line.items[i]];
        uint32_t line = sets->file->all->lines.items[i].number;

        if (set->size != 1)
            continue;
        if (runs.all.count == 0 || sets->of_line.items[i - 1] != sets->of_line.items[i]) {
            const struct test *test = tests_find(tests, sets->scores.items[set->section].name);

            VEC_PUSH(runs.all, (struct sole_run){ test, file, .range.first = line });
        }
        runs.all.items[runs.all.count - 1].range.last = line;
        runs.all.items[runs.all.count - 1].lines++;
    }
    return runs;
}

static int compare_runs(const void *left, const void *right)
{
    const struct sole_run *a = left;
    const struct sole_run *b = right;

    if (a->test != b->test)
        return span_compare(name_span(&a->test->name), name_span(&b->test->name));
    if (a->file != b->file)
        return COMPARE(a->file->number, b->file->number);
    return COMPARE(a->range.first, b->range.first);
}

static void fill_row(struct page *page, const void *items, size_t index)
{
    struct row row = ((const struct row *)items)[index];
    const struct tree_node *file = row.runs->file;
    struct buffer *ranges = set_html(page, V_ranges);
    uint64_t lines = 0;

    for (size_t i = 0; i < row.count; i++) {
        add_range_link(page, ranges, file, row.runs[i].range);
        lines += row.runs[i].lines;
    }
    set_path(page, file->path);
    set_file_link(page, V_href, file, row.runs->range.first);
    set_number(page, V_number, file->number);
    set_number(page, V_count, lines);
}

/* Writes the page of the first run's test. Returns how many of the runs are that test's. */
static size_t write_test(const struct site *site, const struct sole_run *runs, size_t count)
{
    struct span name = name_span(&runs->test->name);
    char *heading = xformat("Only %.*s", SPAN_ARG(shown_test_name(name)));
    struct page *page = page_begin(site, 0, site->tree.top, heading);
    VEC(struct row) rows = { 0 };
    size_t taken = 0;

    for (; taken < count && runs[taken].test == runs->test; taken++) {
        if (taken == 0 || runs[taken].file != runs[taken - 1].file)
            VEC_PUSH(rows, (struct row){ .runs = &runs[taken] });
        rows.items[rows.count - 1].count++;
    }
    set_flag(page, V_in_tests, true);
    set_test_name(page, name);
    set_number(page, V_unique, runs->test->unique);
    set_list(page, V_rows, rows.items, rows.count, fill_row);
    page_save(page, TEMPLATE_TEST_ONLY, test_only_page_name(name).text);
    free(rows.items);
    free(heading);
    return taken;
}

void test_only_pages_write(const struct site *site, struct sole_runs *of_files)
{
    struct sole_runs runs = { 0 };

    for (size_t file = 0; file < site->tree.files.count; file++) {
        for (size_t i = 0; i < of_files[file].all.count; i++)
            VEC_PUSH(runs.all, of_files[file].all.items[i]);
        free(of_files[file].all.items);
    }
    VEC_SORT(runs.all, compare_runs);
    for (size_t done = 0; done < runs.all.count;)
        done += write_test(site, runs.all.items + done, runs.all.count - done);
    free(runs.all.items);
}
