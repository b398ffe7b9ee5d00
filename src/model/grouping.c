#include "covfold/model/grouping.h"

#include "covfold/model/authorship.h"

struct visitor {
    const struct file_changes *changes;
    bool has_baseline;
    record_fn *visit;
    void *context;
};

static void visit_record(const struct visitor *visitor, enum metric metric, uint32_t line,
                         uint64_t count, const void *record)
{
    enum change change = count > 0 ? CHANGE_NEW_HIT : CHANGE_NEW_MISSED;

    if (visitor->changes)
        change = metric == METRIC_LINES ? change_of_line(visitor->changes, line)
                                        : change_of_record(visitor->changes, line, metric, record);
    if (change == CHANGE_KINDS && visitor->has_baseline)
        change = count > 0 ? CHANGE_STILL_HIT : CHANGE_STILL_MISSED;
    else if (change == CHANGE_KINDS)
        change = count > 0 ? CHANGE_INCLUDED_HIT : CHANGE_INCLUDED_MISSED;
    visitor->visit(visitor->context, (struct counted_record){ metric, line, count > 0, change });
}

void file_each_record(const struct coverage *coverage, const struct changes *changes,
                      const struct file *file, record_fn *visit, void *context)
{
    const struct visitor visitor = { changes ? changes_of_file(changes, file) : NULL,
                                     changes && changes->has_baseline, visit, context };
    const struct section *all = file->all;

    for (size_t i = 0; i < all->lines.count; i++)
        visit_record(&visitor, METRIC_LINES, all->lines.items[i].number, all->lines.items[i].count,
                     NULL);
    for (size_t i = 0; i < file->functions.count;) {
        const struct function *first = &file->functions.items[i];
        uint64_t calls = 0;

        do
            calls |= file->functions.items[i++].calls;
        while (coverage->fold_aliases && i < file->functions.count &&
               file->functions.items[i].line == first->line);
        visit_record(&visitor, METRIC_FUNCTIONS, first->line, calls, first->name);
    }
    for (size_t i = 0; i < all->branches.count; i++) {
        const struct branch *branch = &all->branches.items[i];

        if (!(branch->flags & BRANCH_UNREACHABLE))
            visit_record(&visitor, METRIC_BRANCHES, branch->line, branch->count, branch);
    }
    for (size_t i = 0; i < all->conditions.count; i++) {
        const struct condition *condition = &all->conditions.items[i];

        if (!condition->unreachable)
            visit_record(&visitor, METRIC_CONDITIONS, condition->line, condition->count, condition);
    }
}

const char *grouping_name(enum grouping_kind kind)
{
    static const char *const names[GROUPINGS] = { "owners", "authors", "ages" };

    return names[kind];
}

const char *grouping_heading(enum grouping_kind kind)
{
    static const char *const headings[GROUPINGS] = { "Owner", "Author", "Age" };

    return headings[kind];
}

struct group *grouping_group(struct grouping *grouping, struct span name)
{
    bool is_new;
    struct group *group =
        name_intern(&grouping->names, &grouping->arena, name, sizeof *group, &is_new);

    if (is_new)
        VEC_PUSH(grouping->groups, group);
    return group;
}

struct sharing {
    const struct file *file;
    struct group *(*group_of)(void *context, uint32_t line);
    void *context;
    const struct group *last_group; /* these three are of the line before */
    const struct commit *last_commit;
    bool last_was_hit;
};

static struct share *add_to_group(const struct sharing *sharing, struct group *group,
                                  enum metric metric, struct ratio part)
{
    if (group->shares.count == 0 ||
        group->shares.items[group->shares.count - 1].file != sharing->file)
        VEC_PUSH(group->shares, (struct share){ .file = sharing->file });
    struct share *share = &group->shares.items[group->shares.count - 1];

    ratio_add(&group->totals.of[metric], part);
    ratio_add(&share->totals.of[metric], part);
    return share;
}

static void share_record(void *context, struct counted_record record)
{
    struct sharing *sharing = context;
    struct group *group = sharing->group_of(sharing->context, record.line);
    struct share *share =
        add_to_group(sharing, group, record.metric, (struct ratio){ record.is_hit, 1 });

    if (record.metric != METRIC_LINES)
        return;
    const struct commit *commit = commit_of_line(sharing->file, record.line);

    if (group != sharing->last_group || commit != sharing->last_commit ||
        record.is_hit != sharing->last_was_hit)
        VEC_PUSH(share->lines[record.is_hit], (struct line_range){ .first = record.line });
    share->lines[record.is_hit].items[share->lines[record.is_hit].count - 1].last = record.line;
    sharing->last_group = group;
    sharing->last_commit = commit;
    sharing->last_was_hit = record.is_hit;
}

void group_records(const struct coverage *coverage, const struct file *file,
                   struct group *(*group_of)(void *context, uint32_t line), void *context)
{
    struct sharing sharing = { file, group_of, .context = context };

    file_each_record(coverage, NULL, file, share_record, &sharing);
    for (size_t i = 0; i < file->all->regions.count; i++) {
        const struct region *region = &file->all->regions.items[i];

        add_to_group(&sharing, group_of(context, line_of(region->text.start)), METRIC_REGIONS,
                     region_share(region));
    }
}

static int compare_groups(const void *left, const void *right)
{
    const struct group *a = *(struct group *const *)left, *b = *(struct group *const *)right;
    int order = COMPARE(missed_lines_of(&b->totals), missed_lines_of(&a->totals));

    return order ? order : strcmp(a->name.text, b->name.text);
}

void grouping_sort(struct grouping *grouping)
{
    VEC_SORT(grouping->groups, compare_groups);
}

void grouping_free(struct grouping *grouping)
{
    for (size_t i = 0; i < grouping->groups.count; i++) {
        struct group *group = grouping->groups.items[i];

        for (size_t k = 0; k < group->shares.count; k++) {
            free(group->shares.items[k].lines[false].items);
            free(group->shares.items[k].lines[true].items);
        }
        free(group->shares.items);
    }
    free(grouping->groups.items);
    name_set_free(&grouping->names);
    arena_free(&grouping->arena);
}
