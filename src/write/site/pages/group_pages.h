/* group_pages.h - coverage by owner, by author and by age, and a page of each group's lines. */
#pragma once

#include "../listing/line_column.h"
#include "../markup/page.h"

void group_pages_write(const struct site *site);

/* Says who last changed a line, when and in which commit. `page` is the file's source page. */
struct line_column authors_column(const struct page *page);
