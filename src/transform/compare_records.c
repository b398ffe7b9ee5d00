#include "compare_records.h"

/* What one side knows of a line, function, branch or condition. */
enum state { ABSENT, MISSED, HIT };

static enum state state_of(uint64_t count)
{
    return count > 0 ? HIT : MISSED;
}

static enum state branch_state(const struct branch *branch)
{
    return branch->flags & BRANCH_UNREACHABLE ? ABSENT : state_of(branch->count);
}

static enum state condition_state(const struct condition *condition)
{
    return condition->unreachable ? ABSENT : state_of(condition->count);
}

/* Takes one function, or with `fold_aliases` all that start on its line, as one. */
static struct function take_function(const struct section *section, size_t *at, bool fold_aliases)
{
    const struct function *functions = section->functions.items;
    struct function taken = functions[(*at)++];

    for (; fold_aliases && *at < section->functions.count && functions[*at].line == taken.line;
         ++*at) {
        taken.calls = add_counts(taken.calls, functions[*at].calls);
        taken.end_line = MAX(taken.end_line, functions[*at].end_line);
    }
    return taken;
}

/* The functions as they are counted, each with an end: as recorded, or else the last line of code
 * before the next function. The caller frees the result. */
static struct table counted_functions(const struct section *section, bool fold_aliases)
{
    TABLE(struct function) counted = { 0 };
    size_t end = section->lines.count;

    for (size_t i = 0; i < section->functions.count;)
        VEC_PUSH(counted, take_function(section, &i, fold_aliases));
    for (size_t i = counted.count; i-- > 0;) {
        struct function *function = &counted.items[i];

        if (i + 1 < counted.count && function[1].line > function->line)
            end = section_seek_line(section, function[1].line);
        if (function->end_line == 0 && end > 0)
            function->end_line = section->lines.items[end - 1].number;
        function->end_line = MAX(function->end_line, function->line);
    }
    return counted.table;
}

static bool has_line_within(const struct section *section, const struct function *function)
{
    size_t next = section_seek_line(section, function->line);

    return next < section->lines.count && section->lines.items[next].number <= function->end_line;
}

static void count_deleted(struct file_comparison *file, enum metric metric, enum state state)
{
    struct change_counts *counts = &file->changes.counts;

    if (state == ABSENT)
        return;
    counts->baseline.of[metric].found++;
    counts->baseline.of[metric].hit += state == HIT;
    /* As in genhtml, the branches of a deleted line have no category. */
    if (metric == METRIC_LINES || metric == METRIC_FUNCTIONS)
        counts->of[metric][state == HIT ? CHANGE_DELETED_HIT : CHANGE_DELETED_MISSED]++;
}

/* Also lists in `deleted` the lines that are gone. */
static void move_lines(struct file_comparison *file, struct draft *moved, struct section *deleted)
{
    const struct section *old = file->old->all;

    for (size_t i = 0; i < old->lines.count; i++) {
        struct line line = old->lines.items[i];
        uint32_t number = line.number;

        if (diff_move_line(file->edits, &number)) {
            VEC_PUSH(moved->records.lines, (struct line){ line.count, number });
        } else {
            count_deleted(file, METRIC_LINES, state_of(line.count));
            VEC_PUSH(deleted->lines, line);
        }
    }
}

static void move_functions(struct file_comparison *file, struct draft *moved,
                           const struct section *deleted)
{
    const struct section *old = file->old->all;
    struct table counted = counted_functions(old, file->fold_aliases);

    for (size_t i = 0; i < counted.count; i++) {
        const struct function *function = (const struct function *)counted.items + i;
        uint32_t start = function->line;

        if (!diff_move_line(file->edits, &start))
            count_deleted(file, METRIC_FUNCTIONS, state_of(function->calls));
        else if (has_line_within(deleted, function))
            VEC_PUSH(file->reshaped.lines, (struct line){ .number = start });
    }
    free(counted.items);

    for (size_t i = 0; i < old->functions.count; i++) {
        struct function function = old->functions.items[i];

        if (!diff_move_line(file->edits, &function.line))
            continue;
        if (!diff_move_line(file->edits, &function.end_line))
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

        if (!diff_move_line(file->edits, &branch.line)) {
            count_deleted(file, METRIC_BRANCHES, branch_state(&branch));
            continue;
        }
        if (branch.label)
            branch.label = draft_name(moved, name_span(branch.label));
        VEC_PUSH(moved->records.branches, branch);
    }
    for (size_t i = 0; i < old->conditions.count; i++) {
        struct condition condition = old->conditions.items[i];

        if (!diff_move_line(file->edits, &condition.line)) {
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

/* Counts one record. Returns CHANGE_KINDS if neither side has it. */
static enum change classify(struct file_comparison *file, enum metric metric, enum state now,
                            enum state before, bool is_new)
{
    /* By the state now, and then by the one before. */
    static const enum change by_state[][3] = {
        [ABSENT] = { CHANGE_KINDS, CHANGE_EXCLUDED_MISSED, CHANGE_EXCLUDED_HIT },
        [MISSED] = { CHANGE_INCLUDED_MISSED, CHANGE_STILL_MISSED, CHANGE_LOST },
        [HIT] = { CHANGE_INCLUDED_HIT, CHANGE_GAINED, CHANGE_STILL_HIT },
    };
    enum change change = by_state[now][before];

    if (now != ABSENT && is_new)
        change = now == HIT ? CHANGE_NEW_HIT : CHANGE_NEW_MISSED;
    if (change != CHANGE_KINDS)
        file->changes.counts.of[metric][change]++;
    return change;
}

/* A walk over one table of both sections, which pairs the records that have the same key. */
struct walk {
    const struct table *today, *moved;
    size_t record_size;
    int (*compare)(const void *a, const void *b);
    size_t next_today, next_moved;
    const void *now, *before; /* the pair; either may be NULL */
};

static const void *record_at(const struct table *table, size_t index, size_t record_size)
{
    return index < table->count ? (const char *)table->items + index * record_size : NULL;
}

static bool walk_on(struct walk *walk)
{
    walk->now = record_at(walk->today, walk->next_today, walk->record_size);
    walk->before = record_at(walk->moved, walk->next_moved, walk->record_size);
    int order = walk->now && walk->before ? walk->compare(walk->now, walk->before) : 0;

    if (order > 0)
        walk->now = NULL;
    if (order < 0)
        walk->before = NULL;
    walk->next_today += walk->now != NULL;
    walk->next_moved += walk->before != NULL;
    return walk->now || walk->before;
}

#define WALK(now, before, member, order)                                                           \
    ((struct walk){ .today = &(now)->member.table,                                                 \
                    .moved = &(before)->member.table,                                              \
                    .record_size = sizeof *(now)->member.items,                                    \
                    .compare = (order) })

static void classify_lines(struct file_comparison *file, struct walk walk)
{
    while (walk_on(&walk)) {
        const struct line *now = walk.now, *before = walk.before;
        uint32_t number = (now ? now : before)->number;
        enum change change = classify(file, METRIC_LINES, now ? state_of(now->count) : ABSENT,
                                      before ? state_of(before->count) : ABSENT,
                                      diff_adds_line(file->edits, number));

        VEC_PUSH(file->changes.lines, (struct line_change){ number, change });
        if (file->old && (!now || !before))
            VEC_PUSH(file->reshaped.lines, (struct line){ .number = number });
    }
    section_finish(&file->reshaped);
}

static void classify_branches(struct file_comparison *file, struct walk walk)
{
    while (walk_on(&walk)) {
        const struct branch *now = walk.now, *before = walk.before;

        classify(file, METRIC_BRANCHES, now ? branch_state(now) : ABSENT,
                 before ? branch_state(before) : ABSENT,
                 now && diff_adds_line(file->edits, now->line));
    }
}

static void classify_conditions(struct file_comparison *file, struct walk walk)
{
    while (walk_on(&walk)) {
        const struct condition *now = walk.now, *before = walk.before;

        classify(file, METRIC_CONDITIONS, now ? condition_state(now) : ABSENT,
                 before ? condition_state(before) : ABSENT,
                 now && diff_adds_line(file->edits, now->line));
    }
}

static int compare_start_lines(const void *a, const void *b)
{
    return COMPARE(((const struct function *)a)->line, ((const struct function *)b)->line);
}

/* As in genhtml, a function whose code has changed counts as new, unless that would hide a loss. */
static bool is_new_function(const struct file_comparison *file, const struct function *now,
                            const struct function *before)
{
    if (!before)
        return diff_adds_line(file->edits, now->line);
    return (now->calls > 0 || before->calls == 0) && has_line_within(&file->reshaped, now);
}

static void classify_functions(struct file_comparison *file, const struct section *today,
                               const struct section *moved)
{
    struct table now_counted = counted_functions(today, file->fold_aliases);
    struct table before_counted = counted_functions(moved, file->fold_aliases);
    struct walk walk = { .today = &now_counted,
                         .moved = &before_counted,
                         .record_size = sizeof(struct function),
                         .compare = file->fold_aliases ? compare_start_lines : function_compare };

    while (walk_on(&walk)) {
        const struct function *now = walk.now, *before = walk.before;

        classify(file, METRIC_FUNCTIONS, now ? state_of(now->calls) : ABSENT,
                 before ? state_of(before->calls) : ABSENT,
                 now && is_new_function(file, now, before));
    }
    free(now_counted.items);
    free(before_counted.items);
}

void classify_records(struct file_comparison *file, const struct section *today,
                      const struct section *moved)
{
    const uint64_t *lines = file->changes.counts.of[METRIC_LINES];

    classify_lines(file, WALK(today, moved, lines, line_compare));
    classify_functions(file, today, moved);
    classify_branches(file, WALK(today, moved, branches, branch_compare));
    classify_conditions(file, WALK(today, moved, conditions, condition_compare));
    file->changes.counts.patch =
        (struct ratio){ lines[CHANGE_NEW_HIT], lines[CHANGE_NEW_HIT] + lines[CHANGE_NEW_MISSED] };
}
