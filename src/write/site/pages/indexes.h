/* indexes.h - the overview, the directory indexes and the list of all files. */
#pragma once

#include "../markup/page.h"

void indexes_write(const struct site *site);

/* Appends the address, from the top of the site, of the best that the site has of a file: its
 * source, or else its functions, or else its row in the list of all files. */
void add_file_address(struct buffer *out, const struct site *site, const struct tree_node *file);
/* Sets a link to that. On a source page it leads to `line`, unless that is 0. */
void set_file_link(struct page *page, enum value_id id, const struct tree_node *file,
                   uint32_t line);
