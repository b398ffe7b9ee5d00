#include "sorted_table.h"

#include <math.h>
#include <stdio.h>

struct sorted_row {
    double key;
    size_t row;
};

struct copy {
    const struct sorted_table *table;
    struct sorted_row *rows;
};

static bool has_copies(const struct page *page, const struct sorted_table *table)
{
    return !page->site->options->no_sort && table->rows.count > 1;
}

static struct page_name name_of(const struct sorted_table *table, struct table_order order)
{
    struct page_name name;

    if (order.head == table->first_head && !order.reversed)
        return piece_name(table->name, 0);
    snprintf(name.text, sizeof name.text, "%s-sort-%s%s", table->name,
             table->heads[order.head].suffix, order.reversed ? "-reverse" : "");
    return name;
}

void set_order_link(struct page *page, enum value_id id, const struct sorted_table *table,
                    struct table_order order)
{
    if (has_copies(page, table))
        set_link(page, id, page->node, name_of(table, order).text);
    else
        set_html(page, id);
}

static bool is_falling(const struct sorted_table *table)
{
    return table->heads[table->shown.head].falls != table->shown.reversed;
}

static void fill_head(struct page *page, const void *items, size_t index)
{
    const struct sorted_table *table = items;
    const struct table_head *head = &table->heads[index];
    bool is_shown = index == table->shown.head;
    struct buffer *direction = set_html(page, V_direction);

    set_text(page, V_label, span_of(head->label));
    set_text(page, V_kind, span_of(head->kind ? head->kind : ""));
    if (is_shown)
        buffer_add_string(direction, is_falling(table) ? "descending" : "ascending");
    set_order_link(page, V_href, table,
                   (struct table_order){ index, is_shown && !table->shown.reversed });
}

static void fill_row(struct page *page, const void *items, size_t index)
{
    const struct copy *copy = items;

    copy->table->rows.fill(page, copy->table->rows.items, copy->rows[index].row);
}

static int compare_rows(const void *left, const void *right)
{
    const struct sorted_row *a = left;
    const struct sorted_row *b = right;

    return a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->row, b->row);
}

static void save_copy(struct page *page, struct sorted_table *table, struct table_order order)
{
    size_t count = table->rows.count;
    struct copy copy = { table, xcalloc(count + 1, sizeof *copy.rows) };

    table->shown = order;
    for (size_t row = 0; row < count; row++) {
        double key = order.head == 0 ? (double)row : table->key(table->rows.items, row, order.head);

        key = is_falling(table) ? -key : key;
        copy.rows[row] = (struct sorted_row){ isnan(key) ? INFINITY : key, row };
    }
    qsort(copy.rows, count, sizeof *copy.rows, compare_rows);
    set_list(page, V_heads, table, table->head_count, fill_head);
    set_list(page, V_rows, &copy, count, fill_row);
    if (table->prepare)
        table->prepare(page, table);
    page_save_in_pieces(page, table->template, name_of(table, order).text);
    free(copy.rows);
}

void sorted_table_save(struct page *page, struct sorted_table *table)
{
    /* A user's template may have heads of its own, which know one direction or none. */
    bool both_ways = page_shows(page, table->template, V_heads);

    if (!has_copies(page, table) || (!both_ways && !table->prepare)) {
        save_copy(page, table, (struct table_order){ .head = table->first_head });
        return;
    }
    for (size_t head = 0; head < table->head_count; head++) {
        save_copy(page, table, (struct table_order){ head, false });
        if (both_ways)
            save_copy(page, table, (struct table_order){ head, true });
    }
}
