#include "group_pages.h"

#include "../markup/totals_table.h"
#include "../names.h"
#include "covfold/base/parallel.h"
#include "covfold/base/text.h"
#include "covfold/model/authorship.h"

enum { LONGEST_NAME_IN_CELL = 20, SHORT_COMMIT = 7 };

struct group_list {
    const struct site *site;
    enum grouping_kind kind;
    VEC(const struct group *) groups;
    const struct tree_node **nodes; /* by file */
};

struct share_row {
    const struct share *share;
    const struct tree_node *node;
};

/* The rows of a group's own page. */
struct share_list {
    bool lists_lines;
    VEC(struct share_row) rows;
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
    return page;
}

static int compare_by_file(const void *left, const void *right)
{
    return COMPARE((uintptr_t)(*(const struct tree_node *const *)left)->file,
                   (uintptr_t)(*(const struct tree_node *const *)right)->file);
}

static const struct tree_node *node_of(const struct group_list *list, const struct file *file)
{
    const struct tree_node *wanted = &(struct tree_node){ .file = file };

    return *(const struct tree_node **)bsearch(&wanted, list->nodes, list->site->tree.files.count,
                                               sizeof(struct tree_node *), compare_by_file);
}

static void fill_share(struct page *page, const void *items, size_t index)
{
    const struct share_list *list = items;
    const struct share *share = list->rows.items[index].share;
    const struct tree_node *node = list->rows.items[index].node;

    for (int is_hit = 0; is_hit < 2; is_hit++) {
        struct buffer *ranges = set_html(page, is_hit ? V_hit_ranges : V_ranges);

        for (size_t i = 0; list->lists_lines && i < share->lines[is_hit].count; i++)
            add_range_link(page, ranges, node, share->lines[is_hit].items[i]);
    }
    if (share->lines[false].count > 0)
        set_line_link(page, V_href, node, share->lines[false].items->first);
    else
        set_source_link(page, V_href, node);
    set_path(page, node->path);
    set_totals(page, V_cells, &share->totals);
}

static int compare_shares(const void *left, const void *right)
{
    const struct share_row *a = left, *b = right;
    int order = COMPARE(missed_lines_of(&b->share->totals), missed_lines_of(&a->share->totals));

    return order ? order : COMPARE(a->node->number, b->node->number);
}

static void write_group(void *context, size_t index, unsigned worker)
{
    const struct group_list *list = context;
    const struct group *group = list->groups.items[index];
    struct share_list shares = { .lists_lines = list->kind != BY_OWNER };
    struct page *page = begin_page(list, worker, group->name.text);

    for (size_t i = 0; i < group->shares.count; i++)
        VEC_PUSH(shares.rows, (struct share_row){ &group->shares.items[i],
                                                  node_of(list, group->shares.items[i].file) });
    VEC_SORT(shares.rows, compare_shares);
    set_totals(page, V_rates, &group->totals);
    set_list(page, V_rows, &shares, shares.rows.count, fill_share);
    page_save_in_pieces(page, TEMPLATE_GROUP, name_of(list, group).text);
    free(shares.rows.items);
}

static void fill_group(struct page *page, const void *items, size_t index)
{
    const struct group_list *list = items;
    const struct group *group = list->groups.items[index];

    set_text(page, V_name, name_span(&group->name));
    set_link(page, V_href, page->node, name_of(list, group).text);
    set_totals(page, V_cells, &group->totals);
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
static struct group_list list_groups(const struct site *site, enum grouping_kind kind,
                                     const struct tree_node **nodes)
{
    const struct grouping *grouping = site->subject->groupings[kind];
    enum shown_authors shown = kind == BY_AUTHOR ? site->options->authors : AUTHORS_ALL;
    struct group_list list = { site, kind, .nodes = nodes };

    for (size_t i = 0; i < grouping->groups.count && shown != AUTHORS_NONE; i++) {
        const struct group *group = grouping->groups.items[i];

        if (shown == AUTHORS_ALL || !totals_are_complete(&group->totals))
            VEC_PUSH(list.groups, group);
    }
    parallel_for(site->rt, "writing groups", list.groups.count, write_group, &list);
    return list;
}

static void write_table(const struct site *site, enum grouping_kind kind,
                        const struct tree_node **nodes)
{
    struct group_list list = list_groups(site, kind, nodes), ages = { 0 };
    struct table_head heads[MAX_TOTALS_HEADS];

    if (kind == BY_AUTHOR)
        ages = list_groups(site, BY_AGE, nodes);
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
    size_t count = site->tree.files.count;

    for (enum grouping_kind kind = BY_OWNER; kind <= BY_AUTHOR; kind++) {
        if (!site->subject->groupings[kind])
            continue;
        const struct tree_node **nodes = xcalloc(count + 1, sizeof(struct tree_node *));

        for (size_t i = 0; i < count; i++)
            nodes[i] = site->tree.files.items[i];
        qsort(nodes, count, sizeof(struct tree_node *), compare_by_file);
        write_table(site, kind, nodes);
        free(nodes);
    }
}

static void add_author_cell(struct buffer *out, const void *data, uint32_t line,
                            const struct annotation *a)
{
    const struct page *page = data;
    const struct commit *commit = commit_of_line(page->node->file, line);
    enum authored_lines shown = page->site->options->authored_lines;

    if (!commit || (!a && shown != AUTHORED_ALL) ||
        (a && a->state == LINE_FINE && shown == AUTHORED_GAPS))
        return;
    buffer_add(out, SPAN("<small class=who title=\""));
    html_add_text(out, span_of(commit->full_name));
    buffer_add(out, SPAN("\">"));
    html_add_excerpt(out, span_of(commit->author), LONGEST_NAME_IN_CELL);
    if (*commit->id) {
        struct span id = span_of(commit->id + (commit->id[0] == '^'));

        buffer_format(out, " · %.*s · ", DATE_SIZE, time_text(commit->time).text);
        html_add_text(out, (struct span){ id.data, id.size >= 40 ? SHORT_COMMIT : id.size });
    }
    buffer_add(out, SPAN("</small>"));
}

struct line_column authors_column(const struct page *page)
{
    return (struct line_column){ add_author_cell, page };
}
