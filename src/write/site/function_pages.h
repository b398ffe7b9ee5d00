/* function_pages.h - the function tables of one file, by name and by calls. */
#pragma once

#include "covfold/model/function_groups.h"
#include "page.h"

/* Completes and saves a page that was begun for a file with functions. */
void function_pages_write(struct page *page, const struct function_groups *functions);

/* Sets `instance_count` and `instances_href`, the way to the one table that lists the instances
 * of the file's group number `group`. Both are empty if there is no such list. */
void set_instances_link(struct page *page, const struct entry *file, size_t group,
                        uint64_t instances);
