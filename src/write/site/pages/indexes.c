#include "indexes.h"

#include "../markup/notices.h"
#include "../markup/totals_table.h"
#include "covfold/base/parallel.h"
#include "movements.h"
#include "test_pages.h"
#include "trend.h"

enum { MOST_MISSED_FILES = 10, LARGEST_NARROW_TOTAL = 99999 };

/* The rows of a table, by name with directories first. */
struct index {
    const struct site *site;
    VEC(const struct tree_node *) rows;
};

static bool has_own_page(const struct site *site, const struct tree_node *file)
{
    return !site->options->no_source || file->file->all->functions.count > 0;
}

static const char *own_page(const struct site *site)
{
    return site->options->no_source ? FUNCTIONS_PAGE : SOURCE_PAGE;
}

void add_file_address(struct buffer *out, const struct site *site, const struct tree_node *file)
{
    struct span extension = buffer_span(&site->constants[V_ext]);
    bool has_copies = !site->options->no_sort && site->tree.files.count > 1;

    if (has_own_page(site, file)) {
        buffer_add(out, file->href);
        buffer_add_string(out, own_page(site));
        buffer_add(out, extension);
    } else {
        buffer_format(
            out, "%s%.*s#S%zu",
            piece_name(has_copies ? "files-sort-name" : "files", file->number / ROWS_PER_PAGE).text,
            SPAN_ARG(extension), file->number);
    }
}

void set_file_link(struct page *page, enum value_id id, const struct tree_node *file, uint32_t line)
{
    if (line > 0 && !page->site->options->no_source) {
        set_line_link(page, id, file, line);
    } else if (has_own_page(page->site, file)) {
        set_link(page, id, file, own_page(page->site));
    } else {
        struct buffer *link = set_html(page, id);

        buffer_add(link, buffer_span(&page->values[V_root].text));
        add_file_address(link, page->site, file);
    }
}

static double sort_key(const void *items, size_t row, size_t head)
{
    const struct index *index = items;

    return totals_sort_key(index->site, &index->rows.items[row]->totals, head);
}

static void fill_test(struct page *page, const void *items, size_t index)
{
    const struct file *file = items;
    const struct section *section = file->sections.items[index];
    uint64_t hit = section_totals(section, false).of[METRIC_LINES].hit;

    set_test_name(page, name_span(&section->test));
    set_ratio(page, METRIC_LINES, (struct ratio){ hit, file->totals.of[METRIC_LINES].found });
}

static void fill_row(struct page *page, const void *items, size_t index)
{
    const struct tree_node *node = ((const struct index *)items)->rows.items[index];
    bool lists_tests = node->file && page->values[V_detailed].text.size > 0;

    set_list(page, V_tests, node->file, lists_tests ? node->file->sections.count : 0, fill_test);
    set_path(page, span_after(node->path, page->node->path.size));
    set_number(page, V_number, node->number);
    set_flag(page, V_is_directory, !node->file);
    set_flag(page, V_complete, totals_are_complete(&node->totals));
    set_totals(page, V_cells, &node->totals, node->doubted);
    set_row_movement(page, node);
    if (!node->file)
        set_link(page, V_href, node, "index");
    else if (has_own_page(page->site, node))
        set_file_link(page, V_href, node, 0);
    else
        set_html(page, V_href);
}

static void set_order(struct page *page, enum value_id flag, enum value_id link,
                      const struct sorted_table *table, size_t head)
{
    set_flag(page, flag, head == table->shown.head);
    if (head == table->shown.head)
        set_html(page, link);
    else
        set_order_link(page, link, table, (struct table_order){ .head = head });
}

static void fill_column(struct page *page, const void *items, size_t index)
{
    set_metric(page, page->site->metrics[index]);
    set_order(page, V_current, V_href, items, head_of_column(index));
}

/* For templates that make the heads themselves. */
static void set_orders(struct page *page, const struct sorted_table *table)
{
    set_order(page, V_name_order, V_name_order_href, table, HEAD_NAME);
    set_order(page, V_missed_order, V_missed_order_href, table, HEAD_MISSED);
    set_list(page, V_columns, table, page->site->metric_count, fill_column);
}

/* Sets the totals of the rows that "Hide fully covered" leaves, if it hides any. */
static void set_incomplete(struct page *page, const struct index *index, struct totals *sum)
{
    size_t count = 0;
    unsigned doubted = 0;

    for (size_t i = 0; i < index->rows.count; i++) {
        if (!totals_are_complete(&index->rows.items[i]->totals)) {
            totals_add(sum, &index->rows.items[i]->totals);
            doubted |= index->rows.items[i]->doubted;
            count++;
        }
    }
    set_number(page, V_incomplete_count, count);
    set_totals(page, V_incomplete_rates, sum, doubted);
    if (count == index->rows.count)
        set_list(page, V_incomplete_rates, NULL, 0, NULL);
}

static int compare_numbers(const void *left, const void *right)
{
    return COMPARE((*(const struct tree_node *const *)left)->number,
                   (*(const struct tree_node *const *)right)->number);
}

static void save_index(struct page *page, const char *name, struct tree_node *const *rows,
                       size_t count, size_t first_head)
{
    const struct site *site = page->site;
    struct index index = { .site = site };
    struct totals incomplete = { 0 };
    struct table_head heads[MAX_TOTALS_HEADS];

    for (size_t i = 0; i < count; i++)
        if (!rows[i]->file)
            VEC_PUSH(index.rows, end_of_chain(rows[i]));
    VEC_SORT(index.rows, compare_numbers);
    for (size_t i = 0; i < count; i++)
        if (rows[i]->file)
            VEC_PUSH(index.rows, rows[i]);
    set_incomplete(page, &index, &incomplete);
    set_text(page, V_listed_path, page->node->path);
    set_flag(page, V_wide_numbers,
             page->node->totals.of[METRIC_LINES].found > LARGEST_NARROW_TOTAL);
    sorted_table_save(page, &(struct sorted_table){
                                .template = TEMPLATE_INDEX,
                                .name = name,
                                .rows = { &index, count, fill_row },
                                .heads = heads,
                                .head_count = totals_heads(site, "Name", heads),
                                .first_head = first_head,
                                .key = sort_key,
                                .prepare = set_orders,
                            });
    free(index.rows.items);
}

static void fill_most_missed(struct page *page, const void *items, size_t index)
{
    const struct tree_node *node = ((const struct tree_node *const *)items)[index];
    const struct line *line = node->file->all->lines.items;

    while (line->count > 0)
        line++;
    set_path(page, node->path);
    set_file_link(page, V_href, node, line->number);
    set_ratio(page, METRIC_LINES, node->totals.of[METRIC_LINES]);
    set_in_doubt(page, node->doubted & DOUBTED_COUNTS);
}

/* The page borrows `worst`, which has a spare place at its end. */
static void set_overview(struct page *page, const struct tree_node *worst[MOST_MISSED_FILES + 1])
{
    const struct tree *tree = &page->site->tree;
    size_t count = 0;

    for (size_t i = 0; i < tree->files.count; i++) {
        uint64_t missed = node_missed_lines(tree->files.items[i]);
        size_t place = count;

        if (missed == 0)
            continue;
        for (; place > 0 && node_missed_lines(worst[place - 1]) < missed; place--)
            worst[place] = worst[place - 1];
        worst[place] = tree->files.items[i];
        count += count < MOST_MISSED_FILES;
    }
    set_list(page, V_most_missed, worst, count, fill_most_missed);
    set_totals(page, V_totals, &tree->top->totals, tree->top->doubted);
    set_notices(page, tree->top->doubted | DOUBTED_CHANGES);
    set_gates(page);
    set_number(page, V_file_count, tree->files.count);
}

static void save_children(struct page *page, const struct tree_node *directory, const char *name)
{
    save_index(page, name, directory->children.items, directory->children.count, HEAD_NAME);
}

/* Whether the directory has a second index, with the tests of each file. */
static bool has_details(const struct site *site, const struct tree_node *directory)
{
    const struct site_options *options = site->options;

    if (!site->shows_tests && !(options->show_tests && options->genhtml_titles))
        return false;
    for (size_t i = 0; i < directory->children.count; i++)
        if (directory->children.items[i]->file)
            return true;
    return false;
}

static void write_directory(const struct site *site, unsigned worker,
                            const struct tree_node *directory)
{
    const struct tree_node *listed =
        site->options->layout == LAYOUT_TREE ? end_of_chain(directory) : directory;
    struct page *page = page_begin(site, worker, directory, NULL);
    const struct tree_node *worst[MOST_MISSED_FILES + 1];
    struct movements movements;

    if (directory == site->tree.top) {
        set_overview(page, worst);
        set_trend(page);
        set_movements(page, &movements);
    }
    if (has_details(site, listed)) {
        set_flag(page, V_detailed, true);
        set_link(page, V_details_href, directory, "index");
        save_children(page, listed, "index-detail");
        set_flag(page, V_detailed, false);
        set_link(page, V_details_href, directory, "index-detail");
    }
    save_children(page, listed, "index");
}

static void write_file_list(const struct site *site, unsigned worker)
{
    struct page *page = page_begin(site, worker, site->tree.top, "Files");

    set_flag(page, V_in_files, true);
    save_index(page, "files", site->tree.files.items, site->tree.files.count,
               site->options->no_sort ? HEAD_NAME : HEAD_MISSED);
}

static void write_index(void *context, size_t task, unsigned worker)
{
    const struct site *site = context;

    if (task == 0) {
        write_file_list(site, worker);
        return;
    }
    const struct tree_node *directory = site->tree.directories.items[task - 1];

    if (directory->parent || directory == site->tree.top)
        write_directory(site, worker, directory);
}

void indexes_write(const struct site *site)
{
    parallel_for(site->rt, "writing indexes", site->tree.directories.count + 1, write_index,
                 (void *)site);
}
