/* waivers.c - the comments with which people ask a measuring tool to leave code out. The tool has
 * obeyed them already, so they only explain why a line has no count. */
#include "covfold/source/roles.h"

enum extent { THIS_LINE, THIS_STATEMENT, NEXT_STATEMENT, REGION_START, REGION_STOP, WHOLE_FILE };

/* The first that a line has counts. */
static const struct waiver {
    const char *words;
    enum extent extent;
} waivers[] = {
    /* lcov and gcovr */
    { "_EXCL_LINE", THIS_LINE },
    { "_EXCL_FUNCTION", THIS_STATEMENT },
    { "_EXCL_START", REGION_START },
    { "_EXCL_STOP", REGION_STOP },
    { "LCOV_UNREACHABLE_LINE", THIS_LINE },
    { "LCOV_UNREACHABLE_START", REGION_START },
    { "LCOV_UNREACHABLE_STOP", REGION_STOP },
    /* coverage.py, and what its default and its manual's settings leave out */
    { "pragma: no cover", THIS_STATEMENT },
    { "pragma:no cover", THIS_STATEMENT },
    { "pragma: nocover", THIS_STATEMENT },
    { "PRAGMA: NO COVER", THIS_STATEMENT },
    { "TYPE_CHECKING:", THIS_STATEMENT },
    { "if __name__ ==", THIS_STATEMENT },
    { "def __repr__", THIS_STATEMENT },
    { "raise NotImplementedError", THIS_STATEMENT },
    { "raise AssertionError", THIS_STATEMENT },
    /* Istanbul, c8 and V8 */
    { "istanbul ignore file", WHOLE_FILE },
    { "istanbul ignore ", NEXT_STATEMENT },
    { "8 ignore start", REGION_START },
    { "8 ignore stop", REGION_STOP },
    { "8 ignore ", NEXT_STATEMENT },
    /* Dart */
    { "coverage:ignore-line", THIS_LINE },
    { "coverage:ignore-start", REGION_START },
    { "coverage:ignore-end", REGION_STOP },
};

static const struct waiver *waiver_on(const struct roles *roles, uint32_t number)
{
    for (size_t i = 0; i < COUNT_OF(waivers); i++)
        if (span_find(line_text(&roles->outline, number), span_of(waivers[i].words)))
            return &waivers[i];
    return NULL;
}

/* With its later clauses, for `next`. */
static struct line_range statement_from(const struct roles *roles, uint32_t number, bool next)
{
    uint32_t count = (uint32_t)roles->outline.lines.count, marked = number;

    /* A decorator stands for what follows it. */
    while (number < count &&
           ((next && roles->lines[number].role == ROLE_NONE) ||
            span_starts_with(line_code(&roles->outline, roles->lines[number].first), SPAN("@"))))
        number++;
    if (roles->lines[number].role == ROLE_NONE)
        return (struct line_range){ number, number };
    struct line_range range = { MIN(roles->lines[number].first, marked),
                                MAX(roles->lines[number].reach, number) };

    while (next && roles->lines[range.last].reach > range.last)
        range.last = roles->lines[range.last].reach;
    return range;
}

struct line_set roles_waived_lines(const struct roles *roles)
{
    uint32_t count = (uint32_t)roles->outline.lines.count, start = 0;
    VEC(struct line_range) ranges = { 0 };

    for (uint32_t number = 1; number <= count; number++) {
        const struct waiver *waiver = waiver_on(roles, number);

        if (!waiver)
            continue;
        if (waiver->extent == REGION_START) {
            start = start ? start : number;
        } else if (waiver->extent == REGION_STOP) {
            VEC_PUSH(ranges, (struct line_range){ start ? start : number, number });
            start = 0;
        } else if (waiver->extent == WHOLE_FILE) {
            VEC_PUSH(ranges, (struct line_range){ 1, count });
        } else if (waiver->extent == THIS_LINE) {
            VEC_PUSH(ranges, (struct line_range){ number, number });
        } else if (ranges.count == 0 || ranges.items[ranges.count - 1].last <= number) {
            VEC_PUSH(ranges, statement_from(roles, number, waiver->extent == NEXT_STATEMENT));
        }
    }
    return line_set_of(ranges.items, ranges.count);
}
