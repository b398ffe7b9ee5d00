/* sorted_table.h - a table that sorts without scripts. Each column has a copy of the page for
 * each direction, NAME-sort-SUFFIX and NAME-sort-SUFFIX-reverse, and its head links to them. */
#pragma once

#include "pieces.h"

struct table_head {
    const char *label, *suffix;
    const char *kind; /* its class, or NULL */
    bool falls;       /* the largest comes first, unless it is reversed */
};

struct table_order {
    size_t head;
    bool reversed;
};

struct sorted_table {
    enum template_id template;
    const char *name;
    struct list rows; /* in the order of the first column, which also settles ties */
    const struct table_head *heads;
    size_t head_count;
    size_t first_head; /* by which the page NAME itself is sorted */
    /* Of any column but the first. NAN is a row without a value, which is last in both directions.
     */
    double (*key)(const void *items, size_t row, size_t head);
    /* May be NULL. Sets further values of each copy. */
    void (*prepare)(struct page *page, const struct sorted_table *table);
    struct table_order shown; /* while it is being saved */
};

/* Sets `heads` and `rows`, and saves every copy in pieces. */
void sorted_table_save(struct page *page, struct sorted_table *table);
/* Sets the address of a copy, or nothing if the table has no other orders. */
void set_order_link(struct page *page, enum value_id id, const struct sorted_table *table,
                    struct table_order order);
