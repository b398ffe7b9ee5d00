#include "annotations.h"

#define NO_MORE_LINES UINT64_MAX

/* How far each of a file's ordered tables has been read. */
struct cursor {
    const struct section *section;
    const struct function_groups *functions;
    const struct file_changes *changes;
    size_t line, branch, condition, function, change;
};

/* The line number of a table's next record. */
#define UPCOMING(table, index, field)                                                              \
    ((index) < (table).count ? (uint64_t)(table).items[index].field : NO_MORE_LINES)

static uint64_t next_number(const struct cursor *at)
{
    const uint64_t upcoming[] = {
        UPCOMING(at->section->lines, at->line, number),
        UPCOMING(at->section->branches, at->branch, line),
        UPCOMING(at->section->conditions, at->condition, line),
        UPCOMING(*at->functions, at->function, line),
        UPCOMING(at->changes->lines, at->change, number),
    };
    uint64_t first = NO_MORE_LINES;

    for (size_t i = 0; i < COUNT_OF(upcoming); i++)
        first = MIN(first, upcoming[i]);
    return first;
}

static void count_outcome(struct outcomes *outcomes, uint64_t count, bool excluded)
{
    outcomes->found += !excluded;
    outcomes->hit += !excluded && count > 0;
}

static void take_records(struct cursor *at, struct annotation *a)
{
    const struct section *section = at->section;

    if (UPCOMING(section->lines, at->line, number) == a->number)
        a->line = &section->lines.items[at->line++];
    while (UPCOMING(at->changes->lines, at->change, number) == a->number)
        a->change = &at->changes->lines.items[at->change++];
    while (UPCOMING(*at->functions, at->function, line) == a->number)
        a->function = &at->functions->items[at->function++];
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

static unsigned log2_of(uint64_t count)
{
    return 63 - (unsigned)__builtin_clzll(count | 1);
}

void annotate(struct annotations *annotations, const struct section *section,
              const struct function_groups *functions, const struct file_changes *changes)
{
    static const struct file_changes unchanged;
    unsigned char heat_of_log2[64];
    struct cursor at = { section, functions, .changes = changes ? changes : &unchanged };
    enum line_state previous = LINE_FINE;
    unsigned hottest = HEAT_LEVELS - 1; /* so that a count of 2 is never the hottest colour */

    for (size_t i = 0; i < section->lines.count; i++)
        hottest = MAX(hottest, log2_of(section->lines.items[i].count));
    for (unsigned log2 = 0; log2 <= hottest; log2++)
        heat_of_log2[log2] = (unsigned char)(log2 * HEAT_LEVELS / (hottest + 1));
    annotations->lines.count = annotations->gaps.count = 0;
    for (uint64_t number; (number = next_number(&at)) != NO_MORE_LINES;) {
        size_t index = annotations->lines.count;

        VEC_PUSH(annotations->lines, (struct annotation){ .number = (uint32_t)number });
        struct annotation *a = &annotations->lines.items[index];

        take_records(&at, a);
        a->state = state_of(a);
        if (a->line)
            a->heat = heat_of_log2[log2_of(a->line->count)];
        if (a->state != LINE_FINE && a->state != previous)
            VEC_PUSH(annotations->gaps, (struct gap){ index, index });
        else if (a->state != LINE_FINE)
            annotations->gaps.items[annotations->gaps.count - 1].last = index;
        if (a->line || a->state != LINE_FINE)
            previous = a->state;
    }
}

void annotations_free(struct annotations *annotations)
{
    free(annotations->lines.items);
    free(annotations->gaps.items);
}
