#include "records.h"

#include <inttypes.h>

#include "covfold/model/function_names.h"
#include "covfold/source/function_ends.h"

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

/* The functions of a file, which may be NULL, as they are counted. The caller frees the records. */
static struct section functions_in(const struct file *file)
{
    struct section result = { 0 };

    for (size_t i = 0; file && i < file->functions.count; i++)
        VEC_PUSH(result.functions, file->functions.items[i]);
    return result;
}

/* Makes one function of all that start on a line. */
static void fold_aliases(struct section *section)
{
    struct function *functions = section->functions.items;
    size_t kept = 0;

    for (size_t i = 0; i < section->functions.count; i++) {
        struct function *last = &functions[kept - (kept > 0)];

        if (kept > 0 && last->line == functions[i].line) {
            last->calls = add_counts(last->calls, functions[i].calls);
            last->end_line = MAX(last->end_line, functions[i].end_line);
        } else {
            functions[kept++] = functions[i];
        }
    }
    table_shrink(&section->functions.table, kept);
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

#define JUMP "jump to line "

/* coverage.py names a branch by where it leads. */
static bool label_target(const struct branch *branch, uint32_t *target)
{
    struct span rest = branch->label ? name_span(branch->label) : SPAN("");

    return span_take_prefix(&rest, SPAN(JUMP)) && span_take_u32(&rest, target) && rest.size == 0;
}

/* Such a label keeps its distance from the branch, which has moved from `old_line`. */
static const struct name *move_label(struct draft *moved, const struct branch *branch,
                                     uint32_t old_line)
{
    uint32_t target;

    if (!label_target(branch, &target))
        return draft_name(moved, name_span(branch->label));
    char *label = xformat(JUMP "%" PRId64, (int64_t)target + branch->line - old_line);
    const struct name *name = draft_name(moved, span_of(label));

    free(label);
    return name;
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

static bool has_changed(const struct file_comparison *file, uint32_t line)
{
    return line_set_has(&file->account.changed, line);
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

static void keep_news(struct file_comparison *file, struct record_change record)
{
    if (record.change != CHANGE_KINDS && change_is_news(record.change, file->has_baseline))
        VEC_PUSH(file->changes.records, record);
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
        bool is_unemitted = !now && line_set_has(&file->account.unemitted, number);

        if (now && line_set_has(&file->account.comments, number)) {
            if (now->count > 0 || line_set_has(&file->account.padding, number))
                ratio_add(&file->changes.counts.comments, (struct ratio){ now->count > 0, 1 });
            continue;
        }
        enum change change =
            classify(file, METRIC_LINES,
                     now            ? state_of(now->count)
                     : is_unemitted ? MISSED
                                    : ABSENT,
                     before ? state_of(before->count) : ABSENT, has_changed(file, number));

        VEC_PUSH(file->changes.lines, (struct line_change){ number, change });
        if (file->old && (!now || !before))
            VEC_PUSH(file->reshaped.lines, (struct line){ .number = number });
    }
    section_finish(&file->reshaped);
}

static int compare_line_changes(const void *a, const void *b)
{
    return COMPARE(((const struct line_change *)a)->number,
                   ((const struct line_change *)b)->number);
}

/* Those that have changed, and that the baseline does not have either. */
static void add_unemitted_lines(struct file_comparison *file, const struct section *moved)
{
    const struct line_set *lines = &file->account.unemitted;

    for (size_t i = 0; i < lines->ranges.count; i++)
        for (uint32_t line = lines->ranges.items[i].first; line <= lines->ranges.items[i].last;
             line++)
            if (has_changed(file, line) && !section_find_line(moved, line))
                VEC_PUSH(file->changes.lines,
                         (struct line_change){
                             line, classify(file, METRIC_LINES, MISSED, ABSENT, true) });
    if (lines->ranges.count > 0)
        VEC_SORT(file->changes.lines, compare_line_changes);
}

static void classify_branch(struct file_comparison *file, uint32_t line, const struct branch *now,
                            enum state before)
{
    enum change change = classify(file, METRIC_BRANCHES, now ? branch_state(now) : ABSENT, before,
                                  now && has_changed(file, line));

    keep_news(file, (struct record_change){ now, line, METRIC_BRANCHES, change });
}

/* One line's branches. */
struct arms {
    struct branch *items;
    size_t count, in_state[3];
};

static struct arms take_arms(const struct section *section, size_t *next, uint32_t line)
{
    struct arms arms = { 0 };

    for (; *next < section->branches.count && section->branches.items[*next].line == line;
         ++*next) {
        if (arms.count++ == 0)
            arms.items = &section->branches.items[*next];
        arms.in_state[branch_state(&section->branches.items[*next])]++;
    }
    return arms;
}

/* Where an id such as "jump to line 9" leads, if that is further down; otherwise past all lines. */
static uint64_t forward_target(const struct branch *branch)
{
    uint32_t target;

    return label_target(branch, &target) && target > branch->line ? target : UINT64_MAX;
}

static int compare_arms(const void *a, const void *b)
{
    const struct branch *one = *(const struct branch *const *)a;
    const struct branch *other = *(const struct branch *const *)b;

    return forward_target(one) != forward_target(other)
               ? COMPARE(forward_target(one), forward_target(other))
               : COMPARE(one, other);
}

static const struct branch **arms_in_order(struct arms arms)
{
    const struct branch **order = xcalloc(arms.count, sizeof *order);

    for (size_t i = 0; i < arms.count; i++)
        order[i] = &arms.items[i];
    if (arms.items->label)
        qsort(order, arms.count, sizeof *order, compare_arms);
    return order;
}

/* Ids shift with any edit above, but their order stays. */
static void pair_arms_in_order(struct file_comparison *file, uint32_t line, struct arms now,
                               struct arms before)
{
    const struct branch **ours = arms_in_order(now), **theirs = arms_in_order(before);

    for (size_t i = 0; i < now.count; i++)
        classify_branch(file, line, ours[i], branch_state(theirs[i]));
    free(ours);
    free(theirs);
}

/* Only how many were taken can be compared, so an arm is lost only if the share has fallen. */
static void pair_arms_by_state(struct file_comparison *file, uint32_t line, struct arms now,
                               struct arms before)
{
    size_t *left = before.in_state, taken = now.in_state[HIT];
    bool has_fallen = taken * left[MISSED] < left[HIT] * now.in_state[MISSED];
    size_t lost = has_fallen ? left[HIT] - MIN(taken, left[HIT]) : 0;

    for (size_t i = 0; i < now.count; i++) {
        enum state state = branch_state(&now.items[i]), earlier = ABSENT;

        if (state == MISSED && lost > 0)
            earlier = HIT, lost--;
        else if (state != ABSENT)
            earlier = state == HIT && left[HIT] > 0 ? HIT : left[MISSED] > 0 ? MISSED : ABSENT;
        left[earlier] -= earlier != ABSENT;
        classify_branch(file, line, &now.items[i], earlier);
    }
    for (enum state state = MISSED; state <= HIT; state++)
        for (; left[state] > 0; left[state]--)
            classify_branch(file, line, NULL, state);
}

/* In C++, clang lists a call's ways to return and to throw in either order, and flags neither. */
static bool keeps_order(const struct file_comparison *file, const struct branch *branch)
{
    return branch_numbering(branch) != OF_CLANG ||
           span_ends_with(span_of(file->changes.path), SPAN(".c"));
}

static void classify_branches(struct file_comparison *file, const struct section *today,
                              const struct section *moved)
{
    for (size_t i = 0, k = 0; i < today->branches.count || k < moved->branches.count;) {
        uint32_t line = MIN(i < today->branches.count ? today->branches.items[i].line : UINT32_MAX,
                            k < moved->branches.count ? moved->branches.items[k].line : UINT32_MAX);
        struct arms now = take_arms(today, &i, line), before = take_arms(moved, &k, line);

        if (now.items && before.items && now.count == before.count &&
            branch_numbering(now.items) == branch_numbering(before.items) &&
            keeps_order(file, now.items))
            pair_arms_in_order(file, line, now, before);
        else
            pair_arms_by_state(file, line, now, before);
    }
}

static void classify_conditions(struct file_comparison *file, struct walk walk)
{
    while (walk_on(&walk)) {
        const struct condition *now = walk.now, *before = walk.before;
        enum change change = classify(file, METRIC_CONDITIONS, now ? condition_state(now) : ABSENT,
                                      before ? condition_state(before) : ABSENT,
                                      now && has_changed(file, now->line));

        keep_news(file, (struct record_change){ now, (now ? now : before)->line, METRIC_CONDITIONS,
                                                change });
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
        return has_changed(file, now->line);
    return (now->calls > 0 || before->calls == 0) && has_line_within(&file->reshaped, now);
}

static int compare_called_first(const void *a, const void *b)
{
    const struct function *one = *(const struct function *const *)a;
    const struct function *other = *(const struct function *const *)b;

    return one->line != other->line       ? COMPARE(one->line, other->line)
           : !one->calls != !other->calls ? COMPARE(!one->calls, !other->calls)
                                          : COMPARE(one, other);
}

/* One is a symbol and the other a name that fits several, as "A::~A()" does; or both are lambdas,
 * which are numbered anew when one is added above. */
static bool may_be_renamed(struct span one, struct span other)
{
    return symbol_is_mangled(one) != symbol_is_mangled(other) ||
           (name_is_local(one) && name_is_local(other));
}

/* Then only the line tells. Those that ran pair first, so one is lost only if fewer ran there. */
static void pair_renamed(struct section *theirs, const struct section *ours)
{
    VEC(const struct function *) now = { 0 }, before = { 0 };

    for (struct walk walk = WALK(ours, theirs, functions, function_compare); walk_on(&walk);)
        if (!walk.before)
            VEC_PUSH(now, walk.now);
        else if (!walk.now)
            VEC_PUSH(before, walk.before);
    VEC_SORT(now, compare_called_first);
    VEC_SORT(before, compare_called_first);
    for (size_t i = 0, k = 0; i < now.count && k < before.count;) {
        const struct function *own = now.items[i];
        struct function *old = &theirs->functions.items[before.items[k] - theirs->functions.items];

        if (own->line == old->line && may_be_renamed(name_span(own->name), name_span(old->name)))
            old->name = own->name;
        i += own->line <= old->line;
        k += own->line >= old->line;
    }
    if (before.count > 0)
        VEC_SORT(theirs->functions, function_compare);
    free(now.items);
    free(before.items);
}

static int compare_numbered(const void *a, const void *b)
{
    const struct function *one = *(struct function *const *)a,
                          *other = *(struct function *const *)b;

    return one->line == other->line && one->name->size != other->name->size
               ? COMPARE(one->name->size, other->name->size)
               : function_compare(one, other);
}

/* Those of one line pair in the order of their numbers. */
static void pair_anonymous(struct section *theirs, struct section *ours)
{
    struct section *sides[] = { ours, theirs };
    VEC(struct function *) found[2] = { 0 };

    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        for (size_t i = 0; i < sides[side]->functions.count; i++)
            if (name_is_anonymous(name_span(sides[side]->functions.items[i].name)))
                VEC_PUSH(found[side], &sides[side]->functions.items[i]);
        VEC_SORT(found[side], compare_numbered);
    }
    for (size_t i = 0, k = 0; i < found[0].count && k < found[1].count;) {
        struct function *own = found[0].items[i], *old = found[1].items[k];

        if (own->line == old->line)
            old->name = own->name;
        i += own->line <= old->line;
        k += own->line >= old->line;
    }
    if (found[1].count > 0)
        VEC_SORT(theirs->functions, function_compare);
    free(found[0].items);
    free(found[1].items);
}

static void classify_functions(struct file_comparison *file, const struct file *moved,
                               struct diag *diag)
{
    const struct file *today = file->changes.file;
    struct section ours = functions_in(today), theirs = functions_in(moved);

    if (today) {
        struct section with_lines = ours;

        with_lines.lines.table = today->all->lines.table;
        functions_align(&theirs, &with_lines, today->identity, diag);
        pair_anonymous(&theirs, &ours);
        pair_renamed(&theirs, &ours);
        functions_estimate_ends(ours.functions.items, ours.functions.count, today, SPAN(""));
    }
    if (file->fold_aliases) {
        fold_aliases(&ours);
        fold_aliases(&theirs);
    }
    struct walk walk = WALK(&ours, &theirs, functions,
                            file->fold_aliases ? compare_start_lines : function_compare);

    while (walk_on(&walk)) {
        const struct function *now = walk.now, *before = walk.before;
        enum change change = classify(file, METRIC_FUNCTIONS, now ? state_of(now->calls) : ABSENT,
                                      before ? state_of(before->calls) : ABSENT,
                                      now && is_new_function(file, now, before));

        keep_news(file, (struct record_change){ now ? now->name : NULL, (now ? now : before)->line,
                                                METRIC_FUNCTIONS, change });
    }
    section_free_records(&ours);
    section_free_records(&theirs);
}

void classify_records(struct file_comparison *file, const struct file *before, struct diag *diag)
{
    static const struct section nothing;
    const struct section *today = file->changes.file ? file->changes.file->all : &nothing;
    const struct section *moved = before ? before->all : &nothing;
    const uint64_t *lines = file->changes.counts.of[METRIC_LINES];

    classify_lines(file, WALK(today, moved, lines, line_compare));
    add_unemitted_lines(file, moved);
    classify_functions(file, before, diag);
    classify_branches(file, today, moved);
    classify_conditions(file, WALK(today, moved, conditions, condition_compare));
    VEC_SORT(file->changes.records, record_change_compare);
    file->changes.counts.patch =
        (struct ratio){ lines[CHANGE_NEW_HIT], lines[CHANGE_NEW_HIT] + lines[CHANGE_NEW_MISSED] };
}
