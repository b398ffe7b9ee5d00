#include "indexes.h"

#include "covfold/base/parallel.h"
#include "page.h"
#include "test_pages.h"

enum { MOST_MISSED_FILES = 10 };

/* The first orders are by the rate of each metric. */
enum order { BY_MISSED = METRICS, BY_NAME, ORDERS };

struct row {
    const struct entry *entry;
    double key; /* in the order last asked for */
};

/* A table, in each order that it is written in. */
struct index {
    const char *name;
    enum order first_order;
    size_t count;
    struct row *rows[ORDERS]; /* NULL if the order has no page of its own */
    char *names[ORDERS];      /* the page that shows the order, or NULL */
    enum order shown;
};

static double sort_key(const struct entry *entry, enum order order)
{
    if (order == BY_NAME)
        return entry->file != NULL;
    if (order == BY_MISSED)
        return -(double)entry_missed_lines(entry);
    struct ratio ratio = entry->totals.of[order];

    return ratio.found == 0 ? 2 : (double)ratio.hit / (double)ratio.found;
}

static int compare_rows(const void *left, const void *right)
{
    const struct row *a = left;
    const struct row *b = right;

    if (a->key != b->key)
        return COMPARE(a->key, b->key);
    if (!a->entry->file != !b->entry->file)
        return a->entry->file ? 1 : -1;
    return COMPARE(a->entry->number, b->entry->number);
}

/* Skips directories that only hold one other, as in src/main/java. */
static const struct entry *end_of_chain(const struct entry *entry)
{
    while (entry->children.count == 1 && !entry->children.items[0]->file)
        entry = entry->children.items[0];
    return entry;
}

static struct row *sorted_rows(struct entry *const *entries, size_t count, enum order order)
{
    struct row *rows = xcalloc(count + 1, sizeof *rows);

    for (size_t i = 0; i < count; i++)
        rows[i] = (struct row){ end_of_chain(entries[i]), sort_key(entries[i], order) };
    qsort(rows, count, sizeof *rows, compare_rows);
    return rows;
}

static bool same_order(const struct row *a, const struct row *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i].entry != b[i].entry)
            return false;
    return true;
}

static void add_order(const struct site *site, struct index *index, struct entry *const *entries,
                      enum order order)
{
    static const char *const suffixes[ORDERS] = { "l", "f", "b", "m", "missed", "name" };
    struct row *rows = sorted_rows(entries, index->count, order);
    /* Links to genhtml's sorted pages must hold, whatever the order is today. */
    bool has_address = site->options->genhtml_titles && order < BY_MISSED && index->count > 1;

    if (order == index->first_order) {
        index->names[order] = xstrdup(index->name);
    } else if (!has_address && same_order(rows, index->rows[index->first_order], index->count)) {
        index->names[order] = xstrdup(index->name);
        free(rows);
        rows = NULL;
    } else {
        index->names[order] = xformat("%s-sort-%s", index->name, suffixes[order]);
    }
    index->rows[order] = rows;
}

static bool is_complete(const struct totals *totals)
{
    for (size_t i = 0; i < METRICS; i++)
        if (totals->of[i].hit < totals->of[i].found)
            return false;
    return true;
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
    const struct entry *entry = ((const struct row *)items)[index].entry;
    bool lists_tests = entry->file && page->values[V_detailed].text.size > 0;

    set_list(page, V_tests, entry->file, lists_tests ? entry->file->sections.count : 0, fill_test);
    set_path(page, span_after(entry->path, page->entry->path.size));
    set_flag(page, V_is_directory, !entry->file);
    set_flag(page, V_complete, is_complete(&entry->totals));
    set_totals(page, V_cells, &entry->totals);
    if (!entry->file)
        set_link(page, V_href, entry, "index");
    else if (page->site->options->no_source && entry->file->all->functions.count > 0)
        set_link(page, V_href, entry, FUNCTIONS_PAGE);
    else
        set_source_link(page, V_href, entry);
}

static void set_order(struct page *page, enum value_id flag, enum value_id link,
                      const struct index *index, enum order order)
{
    set_flag(page, flag, order == index->shown);
    set_html(page, link);
    if (index->names[order] && order != index->shown)
        set_link(page, link, page->entry, index->names[order]);
}

static void fill_column(struct page *page, const void *items, size_t index)
{
    enum metric metric = page->site->metrics[index];

    set_metric(page, metric);
    set_order(page, V_current, V_href, items, (enum order)metric);
}

/* Writes the table in all its orders, and frees it. */
static void save_index(struct page *page, struct index *index)
{
    for (index->shown = 0; index->shown < ORDERS; index->shown++) {
        if (!index->rows[index->shown])
            continue;
        set_order(page, V_name_order, V_name_order_href, index, BY_NAME);
        set_order(page, V_missed_order, V_missed_order_href, index, BY_MISSED);
        set_list(page, V_columns, index, page->site->metric_count, fill_column);
        set_list(page, V_rows, index->rows[index->shown], index->count, fill_row);
        page_save_in_pieces(page, TEMPLATE_INDEX, index->names[index->shown]);
    }
    for (size_t order = 0; order < ORDERS; order++) {
        free(index->rows[order]);
        free(index->names[order]);
    }
}

static void fill_most_missed(struct page *page, const void *items, size_t index)
{
    const struct entry *entry = ((const struct row *)items)[index].entry;
    const struct line *line = entry->file->all->lines.items;

    while (line->count > 0)
        line++;
    set_path(page, entry->path);
    set_line_link(page, V_href, entry, line->number);
    set_ratio(page, METRIC_LINES, entry->totals.of[METRIC_LINES]);
}

/* Returns the rows that the page borrows. */
static struct row *set_overview(struct page *page)
{
    const struct tree *tree = &page->site->tree;
    struct row *worst = sorted_rows(tree->files.items, tree->files.count, BY_MISSED);
    size_t count = 0;

    if (tree->files.count > MOST_MISSED_FILES)
        while (count < MOST_MISSED_FILES && entry_missed_lines(worst[count].entry) > 0)
            count++;
    set_list(page, V_most_missed, worst, count, fill_most_missed);
    set_totals(page, V_totals, &tree->top->totals);
    set_number(page, V_file_count, tree->files.count);
    return worst;
}

static void save_children(struct page *page, const struct entry *directory, const char *name)
{
    const struct site *site = page->site;
    struct entry *const *entries = directory->children.items;
    struct index index = { name, BY_NAME, .count = directory->children.count };

    add_order(site, &index, entries, BY_NAME);
    if (!site->options->no_sort) {
        add_order(site, &index, entries, BY_MISSED);
        for (size_t i = 0; i < site->metric_count; i++)
            add_order(site, &index, entries, (enum order)site->metrics[i]);
    }
    save_index(page, &index);
}

/* Whether the directory has a second index, with the tests of each file. */
static bool has_details(const struct site *site, const struct entry *directory)
{
    const struct site_options *options = site->options;

    if (!site->shows_tests && !(options->show_tests && options->genhtml_titles))
        return false;
    for (size_t i = 0; i < directory->children.count; i++)
        if (directory->children.items[i]->file)
            return true;
    return false;
}

static void write_directory(const struct site *site, unsigned worker, const struct entry *directory)
{
    const struct entry *listed =
        site->options->layout == LAYOUT_TREE ? end_of_chain(directory) : directory;
    struct page *page = page_begin(site, worker, directory, NULL);
    struct row *worst = directory == site->tree.top ? set_overview(page) : NULL;

    if (has_details(site, listed)) {
        set_flag(page, V_detailed, true);
        set_link(page, V_details_href, directory, "index");
        save_children(page, listed, "index-detail");
        set_flag(page, V_detailed, false);
        set_link(page, V_details_href, directory, "index-detail");
    }
    save_children(page, listed, "index");
    free(worst);
}

static void write_file_list(const struct site *site, unsigned worker)
{
    struct entry *const *entries = site->tree.files.items;
    struct index index = { "files", BY_NAME, .count = site->tree.files.count };
    struct page *page = page_begin(site, worker, site->tree.top, "Files");

    if (!site->options->no_sort) {
        index.first_order = BY_MISSED;
        add_order(site, &index, entries, BY_MISSED);
    }
    add_order(site, &index, entries, BY_NAME);
    set_flag(page, V_in_files, true);
    save_index(page, &index);
}

static void write_index(void *context, size_t task, unsigned worker)
{
    const struct site *site = context;

    if (task == 0) {
        write_file_list(site, worker);
        return;
    }
    const struct entry *directory = site->tree.directories.items[task - 1];

    if (directory->parent || directory == site->tree.top)
        write_directory(site, worker, directory);
}

void indexes_write(const struct site *site)
{
    parallel_for(site->rt, "writing indexes", site->tree.directories.count + 1, write_index,
                 (void *)site);
}
