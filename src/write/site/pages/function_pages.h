/* function_pages.h - the function tables of one file, by name and by calls. */
#pragma once

#include "../catalogue.h"
#include "../markup/page.h"

/* Completes and saves a page that was begun for a file with functions. */
void function_pages_write(struct page *page, const struct function_groups *functions,
                          struct file_catalogue catalogue);

/* Sets `instance_count` and `instances_href`, the way to the one table that lists the instances
 * of the catalogue's group number `group`. Both are empty if there is no such list. */
void set_instances_link(struct page *page, struct file_catalogue catalogue, size_t group);
