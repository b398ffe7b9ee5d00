/* The filters that drop branches and conditions only. */
#include "c_code.h"
#include "filtered_file.h"

static bool same_block(const struct branch *a, const struct branch *b)
{
    return a->line == b->line && a->block == b->block;
}

void filter_exceptions(struct filtered_file *target, const struct line_set *only_on)
{
    struct branch *branches = target->kept.branches.items;
    size_t kept = 0;
    bool flagged = section_marks_fallthrough(target->file->all);

    for (size_t i = 0; i < target->kept.branches.count; i++)
        if (!branch_is_of_exception(&target->kept, i, flagged) ||
            (only_on && !line_set_has(only_on, branches[i].line)))
            branches[kept++] = branches[i];
    table_shrink(&target->kept.branches.table, kept);
}

void filter_orphans(struct filtered_file *target)
{
    struct branch *branches = target->kept.branches.items;
    size_t count = target->kept.branches.count, kept = 0;

    for (size_t i = 0; i < count; i++)
        if ((kept > 0 && same_block(&branches[kept - 1], &branches[i])) ||
            (i + 1 < count && same_block(&branches[i], &branches[i + 1])))
            branches[kept++] = branches[i];
    table_shrink(&target->kept.branches.table, kept);
}

/* Drops the branches and conditions of `line` unless it may branch. Lines must ascend. */
static void judge_line(const struct filtered_file *target, uint32_t line, uint32_t *judged,
                       struct line_set *plain)
{
    const struct filter_settings *settings = &target->options->settings;
    struct condition_search search = { settings->lookahead, settings->bitwise_conditions };

    if (line != *judged && !c_may_branch(target->text, target->code, line, &search))
        line_set_add(plain, line, line);
    *judged = line;
}

void filter_unconditional_branches(struct filtered_file *target)
{
    struct section *kept = &target->kept;
    struct line_set plain = { 0 };
    uint32_t judged = 0;

    for (size_t i = 0; i < kept->branches.count; i++)
        judge_line(target, kept->branches.items[i].line, &judged, &plain);
    section_drop(kept, &plain, DROP_BRANCHES);
    line_set_free(&plain);

    for (size_t i = 0; i < kept->conditions.count; i++)
        judge_line(target, kept->conditions.items[i].line, &judged, &plain);
    section_drop(kept, &plain, DROP_BRANCHES);
    line_set_free(&plain);
}

void filter_repeated_conditions(struct filtered_file *target)
{
    const struct branch *branches = target->kept.branches.items;
    size_t count = target->kept.branches.count;
    struct line_set two_way = { 0 };

    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && same_block(&branches[first], &branches[end]))
            end++;
        if (end - first == 2)
            line_set_add(&two_way, branches[first].line, branches[first].line);
    }
    TABLE_DROP_IF(target->kept.conditions, condition,
                  condition->group_size == 1 && line_set_has(&two_way, condition->line));
    line_set_free(&two_way);
}
