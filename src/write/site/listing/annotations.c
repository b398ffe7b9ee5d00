#include "annotations.h"

#define NO_MORE_LINES UINT64_MAX

/* The line number of a table's next record. */
#define UPCOMING(table, index, field)                                                              \
    ((index) < (table).count ? (uint64_t)(table).items[index].field : NO_MORE_LINES)

static ALWAYS_INLINE uint64_t next_number(const struct annotator *at)
{
    uint64_t line = UPCOMING(at->section->lines, at->line, number);
    uint64_t branch = UPCOMING(at->section->branches, at->branch, line);
    uint64_t condition = UPCOMING(at->section->conditions, at->condition, line);
    uint64_t function = UPCOMING(*at->functions, at->function, line);

    return MIN(MIN(line, branch), MIN(condition, function));
}

static void count_outcome(struct outcomes *outcomes, uint64_t count, bool excluded)
{
    outcomes->found += !excluded;
    outcomes->hit += !excluded && count > 0;
}

static ALWAYS_INLINE void take_records(struct annotator *at, struct annotation *a)
{
    const struct section *section = at->section;

    if (UPCOMING(section->lines, at->line, number) == a->number)
        a->line = &section->lines.items[at->line++];
    while (UPCOMING(*at->functions, at->function, line) == a->number) {
        const struct function_group *function = &at->functions->items[at->function++];

        if (!a->function || function->end_line > a->function->end_line)
            a->function = function;
    }
    while (UPCOMING(section->branches, at->branch, line) == a->number) {
        const struct branch *branch = &section->branches.items[at->branch++];

        if (a->of_branches.records++ == 0)
            a->branches = branch;
        count_outcome(&a->of_branches, branch->count, branch->flags & BRANCH_UNREACHABLE);
    }
    while (UPCOMING(section->conditions, at->condition, line) == a->number) {
        const struct condition *condition = &section->conditions.items[at->condition++];

        if (a->of_conditions.records++ == 0)
            a->conditions = condition;
        count_outcome(&a->of_conditions, condition->count, condition->unreachable);
    }
}

static enum line_state state_of(const struct annotation *a)
{
    if (a->line && a->line->count == 0)
        return LINE_MISSED;
    if (a->of_branches.hit < a->of_branches.found || a->of_conditions.hit < a->of_conditions.found)
        return LINE_PARTIAL;
    return LINE_FINE;
}

bool next_annotation(struct annotator *at, struct annotation *a)
{
    uint64_t number = next_number(at);

    if (number == NO_MORE_LINES)
        return false;
    *a = (struct annotation){ .number = (uint32_t)number };
    take_records(at, a);
    a->state = at->is_unsure ? LINE_FINE : state_of(a);
    return true;
}

void page_outline_build(struct page_outline *outline, struct annotator annotator,
                        size_t source_lines)
{
    enum line_state previous = LINE_FINE;
    size_t rows_before_source = 0;

    outline->gaps.count = outline->largest_count = outline->last_line = 0;
    outline->rows = outline->source_lines = source_lines;
    for (struct annotation a; next_annotation(&annotator, &a);) {
        rows_before_source += a.number == 0;
        outline->rows += a.number == 0 || a.number > source_lines;
        size_t row = (a.number > source_lines ? outline->rows : rows_before_source + a.number) - 1;

        if (a.state != LINE_FINE && a.state != previous)
            VEC_PUSH(outline->gaps, (struct gap){ a.number, a.state, row, row });
        else if (a.state != LINE_FINE)
            outline->gaps.items[outline->gaps.count - 1].last_row = row;
        if (a.line || a.state != LINE_FINE)
            previous = a.state;
        if (a.line)
            outline->largest_count = MAX(outline->largest_count, a.line->count);
        outline->last_line = a.number;
    }
}
