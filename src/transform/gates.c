#include "covfold/transform/gates.h"

#include <inttypes.h>

#include "covfold/base/text.h"
#include "covfold/model/path.h"

/* Counts the overall thresholds first, then the narrow ones. */
static struct gate gate_at(const struct gate_options *gates, size_t index)
{
    if (index >= METRICS)
        return gates->narrow.items[index - METRICS];
    return (struct gate){ .metric = (enum metric)index, .percent = gates->fail_under[index] };
}

static void add_demand(struct buffer *out, const struct gate *gate)
{
    buffer_format(out, "%s coverage", gate->patch ? "patch" : metric_singular(gate->metric));
    if (gate->pattern) {
        buffer_add_string(out, " of ");
        text_append(out, span_of(gate->pattern), NULL);
    }
    buffer_format(out, " must be at least %.10g%%", gate->percent);
}

/* Returns whether any file counts for the gate. */
static bool measure(const struct gate *gate, const struct coverage *coverage,
                    const struct changes *changes, struct ratio *sum)
{
    bool any = false;

    for (size_t i = 0; i < coverage->files.count; i++) {
        const struct file *file = coverage->files.items[i];
        if (gate->pattern &&
            !path_matches(span_of(gate->pattern), name_span(&file->path), PATTERN_ANYWHERE))
            continue;
        struct ratio part = gate->patch ? changes_of_file(changes, file)->counts.patch
                                        : file->totals.of[gate->metric];
        sum->hit += part.hit;
        sum->found += part.found;
        any = true;
    }
    return any;
}

/* One division, so that a rate which equals the threshold on paper does so as a double. */
static double rate_of(struct ratio ratio)
{
    return ratio.found > 0 ? 100 * (double)ratio.hit / (double)ratio.found : 0;
}

/* With as many decimals as it takes to show on which side of `threshold` the rate is. */
static struct percent percent_beside(struct ratio ratio, double threshold)
{
    struct percent percent = ratio_percent(ratio, 1);
    bool is_under = rate_of(ratio) < threshold;

    for (unsigned decimals = 2;
         decimals <= 6 && (strtod(percent.text, NULL) < threshold) != is_under; decimals++)
        percent = ratio_percent(ratio, decimals);
    return percent;
}

static struct verdict judge(const struct gate *gate, const struct coverage *coverage,
                            const struct changes *changes, struct arena *texts)
{
    struct ratio ratio = { 0 };
    bool any_file = measure(gate, coverage, changes, &ratio);
    /* A change to documents or comments has nothing to cover. */
    bool is_exempt = gate->patch && any_file && ratio.found == 0 && !changes->paths_in_doubt;
    struct verdict verdict = { .passed = is_exempt || rate_of(ratio) >= gate->percent,
                               .metric = gate->metric,
                               .rate = rate_of(ratio),
                               .threshold = gate->percent };
    struct buffer text = { 0 };

    add_demand(&text, gate);
    verdict.demand = arena_copy(texts, buffer_span(&text));
    text.size = 0;
    if (ratio.found > 0)
        buffer_format(&text, "is %s%% (%" PRIu64 "/%" PRIu64 ")",
                      percent_beside(ratio, gate->percent).text, ratio.hit, ratio.found);
    else if (gate->pattern && !any_file)
        buffer_add_string(&text, "no file matches the pattern");
    else if (gate->patch)
        buffer_add_string(&text, changes_why_no_patch(changes));
    else
        buffer_format(&text, "no %s were measured", metric_name(gate->metric));
    verdict.finding = arena_copy(texts, buffer_span(&text));
    buffer_free(&text);
    return verdict;
}

struct verdicts gates_judge(const struct gate_options *gates, const struct coverage *coverage,
                            const struct changes *changes)
{
    struct verdicts verdicts = { 0 };

    for (size_t i = 0; i < METRICS + gates->narrow.count; i++) {
        struct gate gate = gate_at(gates, i);

        if (gate.percent > 0)
            VEC_PUSH(verdicts, judge(&gate, coverage, changes, &verdicts.texts));
    }
    return verdicts;
}
