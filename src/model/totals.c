#include "covfold/model/totals.h"

#include <stdio.h>

const char *metric_name(enum metric metric)
{
    static const char *const names[METRICS] = { "lines", "functions", "branches", "conditions" };

    return names[metric];
}

static void count(struct ratio *ratio, bool found, uint64_t hits)
{
    ratio->found += found;
    ratio->hit += found & (hits > 0);
}

struct totals section_totals(const struct section *section, bool fold_aliases)
{
    const struct function *functions = section->functions.items;
    struct totals totals = { 0 };

    for (size_t i = 0; i < section->lines.count; i++)
        count(&totals.of[METRIC_LINES], true, section->lines.items[i].count);
    for (size_t i = 0; i < section->functions.count;) {
        uint32_t line = functions[i].line;
        uint64_t calls = functions[i++].calls;
        while (fold_aliases && i < section->functions.count && functions[i].line == line)
            calls |= functions[i++].calls;
        count(&totals.of[METRIC_FUNCTIONS], true, calls);
    }
    for (size_t i = 0; i < section->branches.count; i++) {
        const struct branch *branch = &section->branches.items[i];
        count(&totals.of[METRIC_BRANCHES], !(branch->flags & BRANCH_UNREACHABLE), branch->count);
    }
    for (size_t i = 0; i < section->conditions.count; i++) {
        const struct condition *condition = &section->conditions.items[i];
        count(&totals.of[METRIC_CONDITIONS], !condition->unreachable, condition->count);
    }
    return totals;
}

void totals_add(struct totals *sum, const struct totals *part)
{
    for (enum metric metric = 0; metric < METRICS; metric++) {
        sum->of[metric].hit += part->of[metric].hit;
        sum->of[metric].found += part->of[metric].found;
    }
}

struct percent ratio_percent(struct ratio ratio, unsigned decimals)
{
    struct percent percent = { "-" };
    double step = 1;

    if (ratio.found == 0)
        return percent;
    decimals = MIN(decimals, 6);
    for (unsigned i = 0; i < decimals; i++)
        step /= 10;
    double rate = (double)ratio.hit * 100 / (double)ratio.found;
    if (ratio.hit > 0 && ratio.hit < ratio.found)
        rate = MIN(MAX(rate, step), 100 - step);
    snprintf(percent.text, sizeof percent.text, "%.*f", (int)decimals, MIN(rate, 100));
    return percent;
}
