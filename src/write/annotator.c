#include "annotator.h"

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

static void take_regions(struct annotator *at, struct annotation *a)
{
    const struct section *section = at->section;
    const struct line *next =
        at->line < section->lines.count ? &section->lines.items[at->line] : NULL;

    a->next_missed = next && next->count == 0 ? next->number : 0;
    for (; at->region < section->regions.count; at->region++) {
        const struct region *region = &section->regions.items[at->region];

        if (line_of(region->text.start) > a->number)
            break;
        if (line_of(region->text.start) == a->number && a->region_count++ == 0)
            a->regions = region;
    }
}

static enum line_state state_of(const struct annotation *a)
{
    if (a->line && a->line->count == 0)
        return LINE_MISSED;
    if (a->of_branches.hit < a->of_branches.found || a->of_conditions.hit < a->of_conditions.found)
        return LINE_PARTIAL;
    for (size_t i = 0; a->line && i < a->region_count; i++)
        if (is_missed_part(a, &a->regions[i]))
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
    if (at->region < at->section->regions.count)
        take_regions(at, a);
    a->state = at->is_unsure ? LINE_FINE : state_of(a);
    return true;
}
