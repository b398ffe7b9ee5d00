/* branches.c - pairs the branches of a line with those that it had in the baseline. */
#include <inttypes.h>

#include "covfold/model/rival_branches.h"
#include "pairing.h"

#define JUMP "jump to line "

/* coverage.py names a branch by where it leads. */
static bool label_target(const struct branch *branch, uint32_t *target)
{
    struct span rest = branch_label(branch) ? name_span(branch_label(branch)) : SPAN("");

    return span_take_prefix(&rest, SPAN(JUMP)) && span_take_u32(&rest, target) && rest.size == 0;
}

/* Such a label keeps its distance from the branch. */
const struct name *move_label(struct draft *moved, const struct branch *branch, uint32_t old_line)
{
    uint32_t target;

    if (!label_target(branch, &target))
        return draft_name(moved, name_span(branch_label(branch)));
    char *label = xformat(JUMP "%" PRId64, (int64_t)target + branch->line - old_line);
    const struct name *name = draft_name(moved, span_of(label));

    free(label);
    return name;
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
    if (branch_label(arms.items))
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

void classify_branches(struct file_comparison *file, const struct section *today,
                       const struct section *moved)
{
    for (size_t i = 0, k = 0; i < today->branches.count || k < moved->branches.count;) {
        uint32_t line = MIN(i < today->branches.count ? today->branches.items[i].line : UINT32_MAX,
                            k < moved->branches.count ? moved->branches.items[k].line : UINT32_MAX);
        struct arms now = take_arms(today, &i, line), before = take_arms(moved, &k, line);

        if (now.items && before.items && now.count == before.count &&
            (branch_numbering(now.items) == branch_numbering(before.items)
                 ? keeps_order(file, now.items)
                 : branches_are_one_of_istanbul(now.items, before.items, now.count)))
            pair_arms_in_order(file, line, now, before);
        else
            pair_arms_by_state(file, line, now, before);
    }
}
