#include "compare_records.h"

/* What one side knows of a line, function, branch or condition. */
enum state { ABSENT, MISSED, HIT };

struct classifier {
    const struct section *today, *moved;
    const struct diff_file *edits;
    struct file_changes *changes;
};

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

static void count_deleted(struct change_counts *counts, enum metric metric, enum state state)
{
    if (state == ABSENT)
        return;
    counts->baseline.of[metric].found++;
    counts->baseline.of[metric].hit += state == HIT;
    /* As in genhtml, the branches of a deleted line have no category. */
    if (metric == METRIC_LINES || metric == METRIC_FUNCTIONS)
        counts->of[metric][state == HIT ? CHANGE_DELETED_HIT : CHANGE_DELETED_MISSED]++;
}

static void move_functions(const struct section *old, const struct diff_file *edits,
                           bool fold_aliases, struct draft *moved, struct change_counts *counts)
{
    for (size_t i = 0; i < old->functions.count;) {
        struct function function = old->functions.items[i];

        if (!diff_move_line(edits, &function.line)) {
            count_deleted(counts, METRIC_FUNCTIONS,
                          state_of(take_function(old, &i, fold_aliases).calls));
            continue;
        }
        if (!diff_move_line(edits, &function.end_line))
            function.end_line = 0;
        function.name = draft_name(moved, name_span(function.name));
        VEC_PUSH(moved->records.functions, function);
        i++;
    }
}

void move_records(const struct section *old, const struct diff_file *edits, bool fold_aliases,
                  struct draft *moved, struct change_counts *counts)
{
    move_functions(old, edits, fold_aliases, moved, counts);
    for (size_t i = 0; i < old->lines.count; i++) {
        struct line line = old->lines.items[i];
        uint32_t number = line.number;

        if (diff_move_line(edits, &number))
            VEC_PUSH(moved->records.lines, (struct line){ line.count, number });
        else
            count_deleted(counts, METRIC_LINES, state_of(line.count));
    }
    for (size_t i = 0; i < old->branches.count; i++) {
        struct branch branch = old->branches.items[i];

        if (!diff_move_line(edits, &branch.line)) {
            count_deleted(counts, METRIC_BRANCHES, branch_state(&branch));
            continue;
        }
        if (branch.label)
            branch.label = draft_name(moved, name_span(branch.label));
        VEC_PUSH(moved->records.branches, branch);
    }
    for (size_t i = 0; i < old->conditions.count; i++) {
        struct condition condition = old->conditions.items[i];

        if (!diff_move_line(edits, &condition.line)) {
            count_deleted(counts, METRIC_CONDITIONS, condition_state(&condition));
            continue;
        }
        condition.text = draft_name(moved, name_span(condition.text));
        VEC_PUSH(moved->records.conditions, condition);
    }
}

/* Counts one record, which spans today's lines from `first` to `last`. */
static enum change classify(const struct classifier *classifier, enum metric metric, enum state now,
                            enum state before, uint32_t first, uint32_t last)
{
    static const enum change by_state[3][3] = {
        [ABSENT] = { [ABSENT] = CHANGE_KINDS,
                     [MISSED] = CHANGE_EXCLUDED_MISSED,
                     [HIT] = CHANGE_EXCLUDED_HIT },
        [MISSED] = { [ABSENT] = CHANGE_INCLUDED_MISSED,
                     [MISSED] = CHANGE_STILL_MISSED,
                     [HIT] = CHANGE_LOST },
        [HIT] = { [ABSENT] = CHANGE_INCLUDED_HIT,
                  [MISSED] = CHANGE_GAINED,
                  [HIT] = CHANGE_STILL_HIT },
    };
    enum change change = by_state[now][before];

    if (now != ABSENT && diff_touches(classifier->edits, first, last))
        change = now == HIT ? CHANGE_NEW_HIT : CHANGE_NEW_MISSED;
    if (change != CHANGE_KINDS)
        classifier->changes->counts.of[metric][change]++;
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

#define WALK(classifier, member, order)                                                            \
    ((struct walk){ .today = &(classifier)->today->member.table,                                   \
                    .moved = &(classifier)->moved->member.table,                                   \
                    .record_size = sizeof *(classifier)->today->member.items,                      \
                    .compare = (order) })

static void classify_lines(const struct classifier *classifier)
{
    for (struct walk walk = WALK(classifier, lines, line_compare); walk_on(&walk);) {
        const struct line *now = walk.now, *before = walk.before;
        uint32_t number = (now ? now : before)->number;
        enum change change = classify(classifier, METRIC_LINES, now ? state_of(now->count) : ABSENT,
                                      before ? state_of(before->count) : ABSENT, number, number);

        VEC_PUSH(classifier->changes->lines, (struct line_change){ number, change });
    }
}

static void classify_branches(const struct classifier *classifier)
{
    for (struct walk walk = WALK(classifier, branches, branch_compare); walk_on(&walk);) {
        const struct branch *now = walk.now, *before = walk.before;
        uint32_t line = (now ? now : before)->line;

        classify(classifier, METRIC_BRANCHES, now ? branch_state(now) : ABSENT,
                 before ? branch_state(before) : ABSENT, line, line);
    }
}

static void classify_conditions(const struct classifier *classifier)
{
    for (struct walk walk = WALK(classifier, conditions, condition_compare); walk_on(&walk);) {
        const struct condition *now = walk.now, *before = walk.before;
        uint32_t line = (now ? now : before)->line;

        classify(classifier, METRIC_CONDITIONS, now ? condition_state(now) : ABSENT,
                 before ? condition_state(before) : ABSENT, line, line);
    }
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

static int compare_start_lines(const void *a, const void *b)
{
    return COMPARE(((const struct function *)a)->line, ((const struct function *)b)->line);
}

/* A function is new if the diff touches any part of it. */
static void classify_functions(const struct classifier *classifier, bool fold_aliases)
{
    struct table today = counted_functions(classifier->today, fold_aliases);
    struct table moved = counted_functions(classifier->moved, fold_aliases);
    struct walk walk = { .today = &today,
                         .moved = &moved,
                         .record_size = sizeof(struct function),
                         .compare = fold_aliases ? compare_start_lines : function_compare };

    while (walk_on(&walk)) {
        const struct function *now = walk.now, *before = walk.before, *either = now ? now : before;

        classify(classifier, METRIC_FUNCTIONS, now ? state_of(now->calls) : ABSENT,
                 before ? state_of(before->calls) : ABSENT, either->line, either->end_line);
    }
    free(today.items);
    free(moved.items);
}

void classify_records(const struct section *today, const struct section *moved,
                      const struct diff_file *edits, bool fold_aliases,
                      struct file_changes *changes)
{
    const struct classifier classifier = { today, moved, edits, changes };
    const uint64_t *lines = changes->counts.of[METRIC_LINES];

    classify_lines(&classifier);
    classify_functions(&classifier, fold_aliases);
    classify_branches(&classifier);
    classify_conditions(&classifier);
    changes->counts.patch =
        (struct ratio){ lines[CHANGE_NEW_HIT], lines[CHANGE_NEW_HIT] + lines[CHANGE_NEW_MISSED] };
}
