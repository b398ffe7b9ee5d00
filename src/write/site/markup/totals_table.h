/* totals_table.h - the columns of a table whose rows each have a name and totals. */
#pragma once

#include "sorted_table.h"

/* The other metrics follow. */
enum { HEAD_NAME, HEAD_LINES, HEAD_MISSED, MAX_TOTALS_HEADS = METRICS + 2 };

/* `column` is an index into the site's metrics. */
static inline size_t head_of_column(size_t column)
{
    return column == 0 ? HEAD_LINES : HEAD_MISSED + column;
}

/* Returns how many heads there are. */
size_t totals_heads(const struct site *site, const char *name_label,
                    struct table_head heads[MAX_TOTALS_HEADS]);
double totals_sort_key(const struct site *site, const struct totals *totals, size_t head);
bool totals_are_complete(const struct totals *totals);
