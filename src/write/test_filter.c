/* test_filter.c - the chosen tests as the filter of a test runner. Neither runner has a way to
 * quote every name, so a filter may take in more tests than were chosen, but never fewer. */
#include "covfold/base/outfile.h"
#include "covfold/write/outputs.h"

/* CMake refuses a longer expression, and then runs no test. It spends up to this much on a name,
 * and on each character that is not plain. */
enum { CMAKE_REGEX_LIMIT = 32000, COST_OF_A_NAME = 8, COST_OF_A_SYMBOL = 10 };

static bool is_printable(char c)
{
    return c >= ' ' && c <= '~';
}

static bool save(const struct runtime *rt, const char *path, struct buffer *filter)
{
    buffer_add_char(filter, '\n');
    bool is_saved = !diag_stopped(rt->diag) && outfile_save(rt, path, buffer_span(filter));

    buffer_free(filter);
    return is_saved;
}

/* Of each name, only so many bytes are asked for. Returns what the expression costs. */
static size_t ctest_expression(struct buffer *out, const struct test_rows *tests, size_t length)
{
    size_t cost = 0;

    buffer_set(out, SPAN("^("));
    for (size_t i = 0; i < tests->count; i++) {
        const char *name = tests->items[i].name;
        size_t size = strnlen(name, length);

        if (i > 0 && strncmp(name, tests->items[i - 1].name, length) == 0)
            continue;
        buffer_add_string(out, i > 0 ? "|" : "");
        cost += COST_OF_A_NAME + size;
        for (size_t k = 0; k < size; k++) {
            bool is_symbol = strchr("^$.[]()|?+*\\", name[k]);

            cost += is_symbol || !is_printable(name[k]) ? COST_OF_A_SYMBOL : 0;
            buffer_add_string(out, is_symbol ? "\\" : "");
            buffer_add(out, is_printable(name[k]) ? (struct span){ name + k, 1 } : SPAN("."));
        }
        if (size == length) {
            buffer_add_string(out, ".*");
            cost += COST_OF_A_SYMBOL;
        }
    }
    buffer_add_string(out, ")$");
    return cost;
}

static bool write_ctest(const struct runtime *rt, const char *path,
                        const struct output_subject *subject)
{
    struct buffer filter = { 0 };
    size_t whole = 1, length;

    if (subject->tests->is_every_test)
        return outfile_save(rt, path, SPAN(".*\n"));
    for (size_t i = 0; i < subject->tests->count; i++)
        whole = MAX(whole, strlen(subject->tests->items[i].name) + 1);
    for (length = whole; ctest_expression(&filter, subject->tests, length) > CMAKE_REGEX_LIMIT;)
        length -= howmany(length, 16);
    if (length < whole)
        diag_note(rt->diag, FAULT_COUNT, NOWHERE,
                  "CTest takes no filter with so many names, so this one goes by their first %zu "
                  "characters, and may run more tests",
                  length);
    return save(rt, path, &filter);
}

static bool write_gtest(const struct runtime *rt, const char *path,
                        const struct output_subject *subject)
{
    struct buffer filter = { 0 };

    if (subject->tests->is_every_test)
        return outfile_save(rt, path, SPAN("*\n"));
    for (size_t i = 0; i < subject->tests->count; i++) {
        const char *name = subject->tests->items[i].name;

        buffer_add_string(&filter, i > 0 ? ":" : "");
        for (const char *c = name; *c; c++)
            buffer_add(&filter,
                       is_word_char(*c) || strchr("./", *c) ? (struct span){ c, 1 } : SPAN("?"));
        if (strpbrk(name, " <"))
            diag_warn(rt->diag, FAULT_UNMAPPED, NOWHERE,
                      "'%s' is not a name that --gtest_list_tests gives, so the filter may miss "
                      "that test; for CTest's names, use --as ctest",
                      name);
    }
    if (filter.size == 0)
        buffer_add_string(&filter, "-*");
    return save(rt, path, &filter);
}

const struct output_format ctest_filter_output = { .needs = NEEDS_TESTS, .write = write_ctest },
                           gtest_filter_output = { .needs = NEEDS_TESTS, .write = write_gtest };
