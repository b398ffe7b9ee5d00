/* Source text, as the markers and the filters read it. */
#include "../../src/transform/filter/c_code.h"
#include "../../src/transform/filter/markers.h"
#include "fuzz.h"

static void assert_ordered_and_free(struct line_set *set)
{
    uint32_t last = 0;

    for (size_t i = 0; i < set->ranges.count; i++) {
        struct line_range range = set->ranges.items[i];

        assert(last < range.first && range.first <= range.last);
        last = range.last;
    }
    line_set_free(set);
}

static void find_markers(struct span input, struct diag *diag)
{
    struct filter_options options = { .on = { [FILTER_REGION] = 1, [FILTER_BRANCH_REGION] = 1 } };
    struct line_set marked[MARKERS] = { 0 };
    struct markers markers;

    assert(markers_init(&markers, &options, diag));
    markers_find(&markers, "input", input, marked);
    for (enum marker marker = 0; marker < MARKERS; marker++)
        assert_ordered_and_free(&marked[marker]);
    markers_free(&markers);
}

static void fuzz(struct span input, const struct runtime *rt)
{
    struct source_text text = { 0 }, code = { 0 };
    struct line_set initializers = { 0 };

    find_markers(input, rt->diag);
    buffer_add(&text.bytes, input);
    source_text_split(&text);
    c_code_from(&code, input);
    assert(code.lines.count == text.lines.count);

    for (uint32_t line = 0; line <= code.lines.count + 1; line++) {
        assert(source_line(&code, line).size == source_line(&text, line).size);
        c_may_branch(&code, line, &(struct condition_search){ 3, line % 2 });
        c_is_trivial_function(&code, (struct line_range){ line, line + line % 3 });
    }
    c_find_initializers(&code, &initializers);
    assert_ordered_and_free(&initializers);
    source_text_free(&text);
    source_text_free(&code);
}
