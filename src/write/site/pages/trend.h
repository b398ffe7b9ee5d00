/* trend.h - what the site shows of a history. Without one, both set nothing. */
#pragma once

#include "../markup/page.h"

/* All zeros is an empty one. */
struct trend {
    VEC(const struct build *) builds; /* oldest first; the caller frees them */
    double bottom, top;               /* the rates at the edges of the chart */
};

/* Sets the values of trend.html, which borrow `trend`. */
void set_trend(struct page *page, struct trend *trend);
/* Sets `difference` and `direction` for a row of an index. */
void set_directory_change(struct page *page, const struct tree_node *node);
