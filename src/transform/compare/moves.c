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

/* Returns false if its first line is gone. If only its last is, it keeps its height. */
static bool move_stretch(const struct file_comparison *file, struct stretch *text)
{
    uint32_t first = line_of(text->start), last = line_of(text->end), height = last - first;

    if (!diff_move_line(file->moves, &first))
        return false;
    if (!diff_move_line(file->moves, &last))
        last = first + height;
    *text = (struct stretch){ position_of(first, column_of(text->start)),
                              position_of(last, column_of(text->end)) };
    return true;
}

/* Only for their total. */
static void move_regions(struct file_comparison *file, struct draft *moved)
{
    const struct section *old = file->old->all;

    moved->traits = file->old->traits;
    for (size_t i = 0; i < old->regions.count; i++) {
        struct region region = old->regions.items[i];

        if (move_stretch(file, &region.text))
            VEC_PUSH(moved->records.regions, region);
        else
            ratio_add(&file->changes.counts.baseline.of[METRIC_REGIONS], region_share(&region));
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
        struct meaning meaning = branch_meaning(&branch);

        /* A marker on the line where it leads may exclude it. */
        if (branch_label(&branch))
            branch_set_label(&branch, move_label(moved, &branch, old->branches.items[i].line));
        else if (meaning_is_jump(meaning.kind))
            branch.about = move_stretch(file, &meaning.text) ? meaning_pack(meaning) : 0;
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
    move_regions(file, moved);
    section_free_records(&deleted);
}
