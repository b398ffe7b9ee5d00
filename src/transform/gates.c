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

static bool is_in_gate(const struct gate *gate, const struct coverage *coverage, const char *path)
{
    unsigned flags = PATTERN_ANYWHERE | (coverage->intake.any_case ? PATTERN_ANY_CASE : 0);

    return !gate->pattern || path_matches(span_of(gate->pattern), span_of(path), flags);
}

/* Returns whether any file counts for the gate. */
static bool measure(const struct gate *gate, const struct coverage *coverage,
                    const struct changes *changes, bool from_top, struct ratio *sum)
{
    bool any = false;

    for (size_t i = 0; i < coverage->files.count; i++) {
        const struct file *file = coverage->files.items[i];
        if (!is_in_gate(gate, coverage, file->written) &&
            !(from_top && is_in_gate(gate, coverage, file->from_top)))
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
    /* As for --include, a name from the top counts where it is shown; here, also as a last resort.
     */
    bool any_file = measure(gate, coverage, changes, coverage->is_named_from_top, &ratio) ||
                    measure(gate, coverage, changes, true, &ratio);
    /* A change to documents or comments has nothing to cover. */
    bool is_met = rate_of(ratio) >= gate->percent || (gate->patch && any_file && ratio.found == 0);
    bool in_doubt = gate->patch && changes->doubts.count > 0;
    struct verdict verdict = { .passed = is_met && !in_doubt,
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
    if (in_doubt && is_met && ratio.found > 0)
        buffer_add_string(&text, " only for the changed lines that were found");
    verdict.finding = arena_copy(texts, buffer_span(&text));
    buffer_free(&text);
    return verdict;
}

static struct verdict judge_unmeasured(const struct changes *changes, struct arena *texts)
{
    const struct strings *files = &changes->unmeasured;
    struct verdict verdict = { .passed = files->count == 0 && changes->doubts.count == 0,
                               .demand = "every changed source must be measured" };
    struct buffer text = { 0 };

    if (files->count == 0) {
        buffer_add_string(&text, verdict.passed ? "all are" : "the diff does not show them all");
    } else {
        text_append(&text, span_of(files->items[0]), NULL);
        if (files->count > 1)
            buffer_format(&text, " and %zu more", files->count - 1);
        buffer_add_string(&text, files->count > 1 ? " are not" : " is not");
    }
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
    if (gates->fail_on_unmeasured)
        VEC_PUSH(verdicts, judge_unmeasured(changes, &verdicts.texts));
    return verdicts;
}
