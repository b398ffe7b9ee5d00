/* moves.c - gives a baseline's records today's line numbers. */
#include "covfold/source/function_ends.h"
#include "pairing.h"

static void count_deleted(struct file_comparison *file, enum metric metric, enum state state)
{
    struct change_counts *counts = &file->changes.counts;

    if (state == ABSENT)
        return;
    counts->baseline.of[metric].found++;
    counts->baseline.of[metric].hit += state == HIT;
    counts->of[metric][state == HIT ? CHANGE_DELETED_HIT : CHANGE_DELETED_MISSED]++;
}

/* Also lists in `deleted` the lines that are gone. */
static void move_lines(struct file_comparison *file, struct draft *moved, struct section *deleted)
{
    const struct section *old = file->old->all;

    for (size_t i = 0; i < old->lines.count; i++) {
        struct line line = old->lines.items[i];
        uint32_t number = line.number;

        if (diff_move_line(file->moves, &number)) {
            VEC_PUSH(moved->records.lines, (struct line){ line.count, number });
            if (deleted->lines.count > 0 && deleted->lines.items[deleted->lines.count - 1].number ==
                                                old->lines.items[i - 1].number)
                VEC_PUSH(file->after_deleted,
                         (struct line){ old->lines.items[i - 1].count, number });
        } else {
            count_deleted(file, METRIC_LINES, state_of(line.count));
            VEC_PUSH(deleted->lines, line);
        }
    }
}

static void move_functions(struct file_comparison *file, struct draft *moved,
                           const struct section *deleted)
{
    const struct counted_functions *old = &file->old->functions;
    struct section counted = functions_in(file->old);

    functions_estimate_ends(counted.functions.items, counted.functions.count, file->old, SPAN(""));
    if (file->fold_aliases)
        fold_aliases(&counted);
    for (size_t i = 0; i < counted.functions.count; i++) {
        const struct function *function = &counted.functions.items[i];
        uint32_t start = function->line;

        if (!diff_move_line(file->moves, &start))
            count_deleted(file, METRIC_FUNCTIONS, state_of(function->calls));
        else if (has_line_within(deleted, function))
            VEC_PUSH(file->reshaped.lines, (struct line){ .number = start });
    }
    section_free_records(&counted);

    for (size_t i = 0; i < old->count; i++) {
        struct function function = old->items[i];

        if (!diff_move_line(file->moves, &function.line))
            continue;
        if (!diff_move_line(file->moves, &function.end_line))
            function.end_line = 0;
        function.name = draft_name(moved, name_span(function.name));
        VEC_PUSH(moved->records.functions, function);
    }
}

static void move_branches_and_conditions(struct file_comparison *file, struct draft *moved)
{
    const struct section *old = file->old->all;

    for (size_t i = 0; i < old->branches.count; i++) {
        struct branch branch = old->branches.items[i];

        if (!diff_move_line(file->moves, &branch.line)) {
            count_deleted(file, METRIC_BRANCHES, branch_state(&branch));
            continue;
        }
        if (branch.label)
            branch.label = move_label(moved, &branch, old->branches.items[i].line);
        VEC_PUSH(moved->records.branches, branch);
    }
    for (size_t i = 0; i < old->conditions.count; i++) {
        struct condition condition = old->conditions.items[i];

        if (!diff_move_line(file->moves, &condition.line)) {
            count_deleted(file, METRIC_CONDITIONS, condition_state(&condition));
            continue;
        }
        condition.text = draft_name(moved, name_span(condition.text));
        VEC_PUSH(moved->records.conditions, condition);
    }
}

void move_records(struct file_comparison *file, struct draft *moved)
{
    struct section deleted = { 0 };

    move_lines(file, moved, &deleted);
    move_functions(file, moved, &deleted);
    move_branches_and_conditions(file, moved);
    section_free_records(&deleted);
}
