/* Source text, as the lexer, the markers and the filters read it. */
#include "../../src/transform/filter/c_code.h"
#include "../../src/transform/filter/markers.h"
#include "covfold/source/generated.h"
#include "covfold/source/roles.h"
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
    struct filter_options options = { .on = { [FILTER_REGION] = 1, [FILTER_BRANCH_REGION] = 1 },
                                      .settings.excessive_count = UINT64_MAX };
    struct line_set marked[MARKERS] = { 0 };
    struct markers markers;

    assert(markers_init(&markers, &options, diag));
    markers_find(&markers, "input", input, marked);
    for (enum marker marker = 0; marker < MARKERS; marker++)
        assert_ordered_and_free(&marked[marker]);
    markers_free(&markers);
}

static void check_structure(const struct outline *outline, const struct structure *structure)
{
    for (uint32_t number = 1; outline_has_line(outline, number); number++) {
        struct line_structure line = structure->lines[number];

        assert(line.statement >= 1 && line.statement <= number && line.guard < number);
        assert(line.guard == 0 || line_kind(outline, line.guard) == LINE_DIRECTIVE);
        assert(line_kind(outline, number) == LINE_CODE
                   ? line.end >= number && line_kind(outline, line.end) == LINE_CODE
                   : line.end == 0);
        assert(line_kind(outline, number) != LINE_BLANK ||
               span_trim(line_text(outline, number)).size == 0);
    }
}

static void check_roles(const struct roles *roles)
{
    struct line_set waived = roles_waived_lines(roles);

    for (uint32_t number = 1; outline_has_line(&roles->outline, number); number++) {
        struct line_role line = roles->lines[number];

        assert(line.first <= number && line.reach <= roles->outline.lines.count);
        assert(line.role <= ROLE_FILLER || line.first > 0);
        assert(line.function <= roles->functions.count);
    }
    assert_ordered_and_free(&waived);
}

static void fuzz(struct span input, const struct runtime *rt)
{
    struct outline outline = { 0 };
    struct structure structure = { 0 };
    struct line_set initializers = { 0 };

    find_markers(input, rt->diag);
    for (const struct language *language = languages; language->extensions; language++) {
        struct roles roles = roles_of(language, input);

        assert(roles.outline.lines.count == span_count_lines(input));
        check_structure(&roles.outline, &roles.structure);
        check_roles(&roles);
        roles_free(&roles);
    }
    source_is_generated(NULL, input, rt->diag);
    outline_build(&outline, language_of(SPAN("a.c")), input);
    structure_build(&structure, &outline);
    for (uint32_t line = 0; line <= outline.lines.count + 1; line++) {
        c_may_branch(&outline, &structure, line, &(struct condition_search){ 3, line % 2 });
        c_is_trivial_function(&outline, (struct line_range){ line, line + line % 3 });
    }
    for (size_t i = 0; i < structure.initializers.count; i++)
        line_set_add(&initializers, structure.initializers.items[i].first,
                     structure.initializers.items[i].last);
    assert_ordered_and_free(&initializers);
    structure_free(&structure);
    outline_free(&outline);
}
