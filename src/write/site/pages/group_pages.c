#include "group_pages.h"

#include "../listing/authors.h"
#include "../markup/notices.h"
#include "../markup/totals_table.h"
#include "../names.h"
#include "covfold/base/parallel.h"
#include "indexes.h"

struct group_list {
    const struct site *site;
    enum grouping_kind kind;
    VEC(const struct group *) groups;
};

struct share_row {
    const struct share *share;
    const struct tree_node *node;
    const struct commit *newest; /* of its missed lines, or else its others; may be NULL */
    unsigned doubted;
    bool lists_lines;
};

static struct page_name name_of(const struct group_list *list, const struct group *group)
{
    static const char *const prefixes[GROUPINGS] = { "owners-of", "authors-of", "ages-of" };

    return page_name_for(prefixes[list->kind], name_span(&group->name));
}

static struct page *begin_page(const struct group_list *list, unsigned worker, const char *heading)
{
    struct page *page = page_begin(list->site, worker, list->site->tree.top, heading);

    set_flag(page, list->kind == BY_OWNER ? V_in_owners : V_in_authors, true);
    set_notices(page, DOUBTED_RATES | (list->kind == BY_OWNER ? 0 : DOUBTED_AUTHORS));
    return page;
}

/* If it is not known whose the lines are, no count of an author or an age is sure. */
static unsigned doubted_of_share(const struct group_list *list, const struct share *share)
{
    unsigned doubted = tree_find(&list->site->tree, share->file->identity)->doubted;

    return list->kind != BY_OWNER && doubted & DOUBTED_AUTHORS ? DOUBTED_COUNTS : doubted;
}

static void set_group_totals(struct page *page, enum value_id id, const struct group_list *list,
                             const struct group *group)
{
    unsigned doubted = 0;

    for (size_t i = 0; list->site->tree.top->doubted && i < group->shares.count; i++)
        doubted |= doubted_of_share(list, &group->shares.items[i]);
    set_totals(page, id, &group->totals, doubted);
}

static void fill_share(struct page *page, const void *items, size_t index)
{
    const struct share_row *row = (const struct share_row *)items + index;
    const struct share *share = row->share;

    for (int is_hit = 0; row->lists_lines && is_hit < 2; is_hit++)
        add_ranges_by_commit(page, set_html(page, is_hit ? V_hit_ranges : V_ranges), row->node,
                             share->lines[is_hit].items, share->lines[is_hit].count);
    add_commit_day(set_html(page, V_day), row->newest);
    set_file_link(page, V_href, row->node,
                  share->lines[false].count > 0 ? share->lines[false].items->first : 0);
    set_path(page, row->node->path);
    set_totals(page, V_cells, &share->totals, row->doubted);
}

static const struct commit *newest_commit(const struct share *share)
{
    bool is_hit = share->lines[false].count == 0;
    const struct commit *newest = NULL;

    for (size_t i = 0; i < share->lines[is_hit].count; i++) {
        const struct commit *commit =
            commit_of_line(share->file, share->lines[is_hit].items[i].first);

        if (compare_newest_first(commit, newest) < 0)
            newest = commit;
    }
    return newest;
}

static int compare_shares(const void *left, const void *right)
{
    const struct share_row *a = left, *b = right;
    int order = compare_newest_first(a->newest, b->newest);

    if (order == 0)
        order = COMPARE(missed_lines_of(&b->share->totals), missed_lines_of(&a->share->totals));
    return order ? order : COMPARE(a->node->number, b->node->number);
}

static void write_group(void *context, size_t index, unsigned worker)
{
    const struct group_list *list = context;
    const struct group *group = list->groups.items[index];
    struct page *page = begin_page(list, worker, group->name.text);
    VEC(struct share_row) rows = { 0 };

    for (size_t i = 0; i < group->shares.count; i++) {
        const struct share *share = &group->shares.items[i];

        VEC_PUSH(rows,
                 (struct share_row){ share, tree_find(&list->site->tree, share->file->identity),
                                     list->kind == BY_OWNER ? NULL : newest_commit(share),
                                     doubted_of_share(list, share), list->kind != BY_OWNER });
    }
    VEC_SORT(rows, compare_shares);
    set_group_totals(page, V_rates, list, group);
    set_list(page, V_rows, rows.items, rows.count, fill_share);
    page_save_in_pieces(page, TEMPLATE_GROUP, name_of(list, group).text);
    free(rows.items);
}

static void fill_group(struct page *page, const void *items, size_t index)
{
    const struct group_list *list = items;
    const struct group *group = list->groups.items[index];

    set_text(page, V_name, name_span(&group->name));
    set_link(page, V_href, page->node, name_of(list, group).text);
    set_group_totals(page, V_cells, list, group);
}

static double sort_key(const void *items, size_t row, size_t head)
{
    const struct group_list *list = items;

    return totals_sort_key(list->site, &list->groups.items[row]->totals, head);
}

static int compare_group_names(const void *a, const void *b)
{
    return compare_names(name_span(&(*(const struct group *const *)a)->name),
                         name_span(&(*(const struct group *const *)b)->name));
}

/* Also writes the page of each group that it lists. */
static struct group_list list_groups(const struct site *site, enum grouping_kind kind)
{
    const struct grouping *grouping = site->subject->groupings[kind];
    enum shown_authors shown = kind == BY_AUTHOR ? site->options->authors : AUTHORS_ALL;
    struct group_list list = { site, .kind = kind };

    for (size_t i = 0; i < grouping->groups.count && shown != AUTHORS_NONE; i++) {
        const struct group *group = grouping->groups.items[i];

        if (shown == AUTHORS_ALL || !totals_are_complete(&group->totals))
            VEC_PUSH(list.groups, group);
    }
    parallel_for(site->rt, "writing groups", list.groups.count, write_group, &list);
    return list;
}

static void write_table(const struct site *site, enum grouping_kind kind)
{
    struct group_list list = list_groups(site, kind), ages = { 0 };
    struct table_head heads[MAX_TOTALS_HEADS];

    if (kind == BY_AUTHOR)
        ages = list_groups(site, BY_AGE);
    struct page *page = begin_page(&list, 0, kind == BY_OWNER ? "Owners" : "Authors");

    VEC_SORT(list.groups, compare_group_names);
    set_list(page, V_ages, &ages, ages.groups.count, fill_group);
    sorted_table_save(page, &(struct sorted_table){
                                .template = TEMPLATE_GROUPS,
                                .name = grouping_name(kind),
                                .rows = { &list, list.groups.count, fill_group },
                                .heads = heads,
                                .head_count = totals_heads(site, grouping_heading(kind), heads),
                                .first_head = HEAD_MISSED,
                                .key = sort_key,
                            });
    free(list.groups.items);
    free(ages.groups.items);
}

void group_pages_write(const struct site *site)
{
    for (enum grouping_kind kind = BY_OWNER; kind <= BY_AUTHOR; kind++)
        if (site->subject->groupings[kind])
            write_table(site, kind);
}
