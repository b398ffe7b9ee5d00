#include "totals_table.h"

#include <math.h>

size_t totals_heads(const struct site *site, const char *name_label,
                    struct table_head heads[MAX_TOTALS_HEADS])
{
    static const char *const suffixes[METRICS] = { "l", "f", "b", "m", "r" }; /* as genhtml's */

    heads[HEAD_NAME] = (struct table_head){ name_label, .suffix = "name" };
    heads[HEAD_MISSED] = (struct table_head){ "Missed", "missed", .falls = true };
    for (size_t i = 0; i < site->metric_count; i++)
        heads[head_of_column(i)] =
            (struct table_head){ metric_label(site->metrics[i]), suffixes[site->metrics[i]],
                                 .kind = "rate" };
    return site->metric_count + 2;
}

double totals_sort_key(const struct site *site, const struct totals *totals, size_t head)
{
    if (head == HEAD_MISSED)
        return (double)missed_lines_of(totals);
    struct ratio ratio = totals->of[site->metrics[head == HEAD_LINES ? 0 : head - HEAD_MISSED]];

    return ratio.found == 0 ? NAN : (double)ratio.hit / (double)ratio.found;
}

bool totals_are_complete(const struct totals *totals)
{
    for (size_t i = 0; i < METRICS; i++)
        if (totals->of[i].hit < totals->of[i].found)
            return false;
    return true;
}
