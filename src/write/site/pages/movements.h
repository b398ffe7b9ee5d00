/* movements.h - where coverage has moved between the builds of a history. Without an earlier
 * build, both set nothing. */
#pragma once

#include "../markup/page.h"

/* Sets `falls`, `rises`, and what has `gone` since the previous build. */
void set_movements(struct page *page);
/* Sets `difference` and `direction` for a row of an index. */
void set_row_movement(struct page *page, const struct tree_node *node);
