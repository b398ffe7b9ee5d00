/* test_list.c - what `covfold tests` prints. */
#include <inttypes.h>

#include "covfold/base/json_text.h"
#include "covfold/base/text.h"
#include "covfold/write/outputs.h"

static void render_names(struct buffer *out, const struct output_subject *subject)
{
    static const struct escapes keep_tabs = { .ascii = { ['\t'] = "\t" } };

    for (size_t i = 0; i < subject->tests->count; i++) {
        text_append(out, span_of(subject->tests->items[i].name), &keep_tabs);
        buffer_add_char(out, '\n');
    }
}

static void render_table(struct buffer *out, const struct output_subject *subject)
{
    const struct test_rows *tests = subject->tests;
    struct ratio lines = subject->coverage->totals.of[METRIC_LINES];
    size_t needless = 0;

    buffer_add_string(out, "lines hit  only here  test\n");
    for (size_t i = 0; i < tests->count; i++) {
        buffer_format(out, "%9" PRIu64 "  %9" PRIu64 "  ", tests->items[i].hit,
                      tests->items[i].unique);
        text_append(out, span_of(tests->items[i].name), NULL);
        buffer_add_char(out, '\n');
        needless += tests->items[i].unique == 0;
    }
    buffer_format(out, "%zu test%s %" PRIu64 " of %" PRIu64 " lines; %zu %s no line alone.\n",
                  tests->count, tests->count == 1 ? " hits" : "s hit", lines.hit, lines.found,
                  needless, needless == 1 ? "hits" : "hit");
}

static void render_json(struct buffer *out, const struct output_subject *subject)
{
    json_put_start(out, NULL, '{');
    json_put_number(out, "schema", 1);
    json_put_start(out, "tests", '[');
    for (size_t i = 0; i < subject->tests->count; i++) {
        const struct test_row *test = &subject->tests->items[i];

        json_put_break(out, 2);
        json_put_start(out, NULL, '{');
        json_put_text(out, "name", span_of(test->name));
        json_put_number(out, "hit", test->hit);
        json_put_number(out, "unique", test->unique);
        buffer_add_char(out, '}');
    }
    buffer_add_string(out, "]}\n");
}

const struct output_format test_names_output = { .needs = NEEDS_TESTS,
                                                 .is_for_logs = true,
                                                 .render = render_names },
                           test_table_output = { .needs = NEEDS_TESTS,
                                                 .is_for_logs = true,
                                                 .render = render_table },
                           test_json_output = { .needs = NEEDS_TESTS, .render = render_json };
