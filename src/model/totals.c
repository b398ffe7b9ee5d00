#include "covfold/model/totals.h"

#include "covfold/base/json_text.h"

#include <math.h>

#include "covfold/base/buffer.h"

const char *metric_name(enum metric metric)
{
    static const char *const names[METRICS] = { "lines", "functions", "branches", "conditions",
                                                "regions" };

    return names[metric];
}

const char *metric_singular(enum metric metric)
{
    static const char *const names[METRICS] = { "line", "function", "branch", "condition",
                                                "region" };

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
    for (size_t i = 0; i < section->regions.count; i++)
        ratio_add(&totals.of[METRIC_REGIONS], region_share(&section->regions.items[i]));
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
    static const uint32_t scales[] = { 1, 10, 100, 1000, 10000, 100000, 1000000 };
    struct percent percent = { "-" };
    char digits[MAX_DIGITS];

    if (ratio.found == 0)
        return percent;
    decimals = MIN(decimals, COUNT_OF(scales) - 1);
    uint64_t scale = scales[decimals];
    /* Rounds as lcov's printf does: the exact value of the double, with ties to even. fma() tells
     * which way a product was rounded if it only looks like a tie. */
    double rate = (double)MIN(ratio.hit, ratio.found) * 100 / (double)ratio.found;
    double scaled = rate * (double)scale;
    uint64_t steps = (uint64_t)scaled;
    double beyond_half = scaled - (double)steps - 0.5;

    if (beyond_half == 0)
        beyond_half = fma(rate, (double)scale, -scaled);
    steps += beyond_half == 0 ? steps % 2 : beyond_half > 0;
    if (ratio.hit > 0 && ratio.hit < ratio.found)
        steps = MIN(MAX(steps, 1), 100 * scale - 1);

    size_t whole = (size_t)(put_number(digits, steps / scale) - digits);
    memcpy(percent.text, digits, whole);
    if (decimals > 0) {
        put_number(digits, scale + steps % scale); /* The leading 1 keeps the zeros. */
        digits[0] = '.';
        memcpy(percent.text + whole, digits, decimals + 1);
    }
    return percent;
}

void json_put_hits(struct buffer *out, struct ratio ratio)
{
    json_put_number(out, "hit", ratio.hit);
    json_put_number(out, "found", ratio.found);
}

void json_put_ratio(struct buffer *out, const char *key, struct ratio ratio)
{
    json_put_start(out, key, '{');
    json_put_hits(out, ratio);
    buffer_add_char(out, '}');
}

void json_put_totals(struct buffer *out, const struct totals *totals)
{
    for (enum metric metric = 0; metric < METRICS; metric++)
        if (metric < METRIC_CONDITIONS || totals->of[metric].found > 0)
            json_put_ratio(out, metric_name(metric), totals->of[metric]);
}
