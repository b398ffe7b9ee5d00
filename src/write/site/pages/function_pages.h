/* function_pages.h - the function tables of one file, by name and by calls. */
#pragma once

#include "../catalogue.h"
#include "../markup/page.h"

/* Completes and saves a page that was begun for a file with functions. */
void function_pages_write(struct page *page, const struct function_groups *functions,
                          struct file_catalogue catalogue);

/* Sets the address of the row of the catalogue's group number `group`, in the table by name. Only
 * a row that lists instances has one, unless the site has no sources. */
void set_function_row_link(struct page *page, enum value_id id, struct file_catalogue catalogue,
                           size_t group);
/* Sets `instance_count` and `instances_href`. Both are empty if that row lists none. */
void set_instances_link(struct page *page, struct file_catalogue catalogue, size_t group);
