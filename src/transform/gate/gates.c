#include "covfold/transform/gates.h"

#include <inttypes.h>
#include <strings.h>

#include "covfold/base/path.h"
#include "covfold/base/text.h"
#include "ratchet.h"

/* Counts the overall thresholds first, then the narrow ones. */
static struct gate gate_at(const struct gate_options *gates, size_t index)
{
    if (index >= METRICS)
        return gates->narrow.items[index - METRICS];
    return (struct gate){ .metric = (enum metric)index, .percent = gates->fail_under[index] };
}

static void add_demand(struct buffer *out, const struct gate *gate)
{
    if (gate->scope == GATE_PATCH)
        buffer_add_string(out, gate->metric == METRIC_LINES ? "patch coverage"
                                                            : "patch branch coverage");
    else
        buffer_format(out, "%s coverage", metric_singular(gate->metric));
    if (gate->scope == GATE_EACH_FILE)
        buffer_add_string(out, " of each file");
    if (gate->pattern) {
        buffer_add_string(out, " of ");
        text_append(out, span_of(gate->pattern), NULL);
    }
    buffer_format(out, " must be at least %.10g%%", gate->percent);
}

static bool is_in_gate(const struct gate *gate, const struct coverage *coverage, const char *path)
{
    unsigned flags = PATTERN_ANYWHERE | (coverage->merge.any_case ? PATTERN_ANY_CASE : 0);

    return !gate->pattern || path_matches(span_of(gate->pattern), span_of(path), flags);
}

/* What the files of a gate come to. */
struct measure {
    bool any_file;
    struct ratio sum;
    size_t files_under;
    const struct file *worst;
};

static struct ratio part_of(const struct gate *gate, const struct judged *judged,
                            const struct file *file)
{
    if (gate->scope != GATE_PATCH)
        return file->totals.of[gate->metric];
    const struct file_changes *changes = changes_of_file(judged->changes, file);
    const uint64_t *of = changes->counts.of[gate->metric];

    return (struct ratio){ of[CHANGE_NEW_HIT], of[CHANGE_NEW_HIT] + of[CHANGE_NEW_MISSED] };
}

static void measure_file(struct measure *measure, const struct gate *gate,
                         const struct judged *judged, const struct file *file)
{
    struct ratio part = part_of(gate, judged, file);

    measure->any_file = true;
    ratio_add(&measure->sum, part);
    measure->files_under += part.found > 0 && ratio_rate(part) < gate->percent;
    if (part.found > 0 &&
        (!measure->worst || ratio_rate(part) < ratio_rate(part_of(gate, judged, measure->worst))))
        measure->worst = file;
}

static void measure_matches(struct measure *measure, const struct gate *gate,
                            const struct judged *judged, bool from_top)
{
    const struct coverage *coverage = judged->coverage;

    for (size_t i = 0; i < coverage->files.count; i++) {
        const struct file *file = coverage->files.items[i];

        if (is_in_gate(gate, coverage, file->written) ||
            (from_top && is_in_gate(gate, coverage, file->from_top)))
            measure_file(measure, gate, judged, file);
    }
}

static struct measure measure_gate(const struct gate *gate, const struct judged *judged)
{
    struct measure measure = { 0 };

    for (size_t i = 0; gate->pattern && judged->owners && i < judged->owners->groups.count; i++) {
        const struct group *owner = judged->owners->groups.items[i];

        if (strcasecmp(owner->name.text, gate->pattern) == 0)
            for (size_t k = 0; k < owner->shares.count; k++)
                measure_file(&measure, gate, judged, owner->shares.items[k].file);
    }
    /* As for --include, a name from the top counts where it is shown; here, also as a last resort.
     */
    if (!measure.any_file)
        measure_matches(&measure, gate, judged, judged->coverage->is_named_from_top);
    if (!measure.any_file)
        measure_matches(&measure, gate, judged, true);
    return measure;
}

/* With as many decimals as it takes to show on which side of `threshold` the rate is. */
static struct percent percent_beside(struct ratio ratio, double threshold)
{
    struct percent percent = ratio_percent(ratio, 1);
    bool is_under = ratio_rate(ratio) < threshold;

    for (unsigned decimals = 2;
         decimals <= 6 && (strtod(percent.text, NULL) < threshold) != is_under; decimals++)
        percent = ratio_percent(ratio, decimals);
    return percent;
}

static void add_why_no_rate(struct buffer *out, const struct gate *gate,
                            const struct judged *judged, bool any_file)
{
    bool is_measured = judged->coverage->totals.of[gate->metric].found > 0;

    if (gate->pattern && !any_file)
        buffer_add_string(out, gate->pattern[0] != '@' ? "no file matches the pattern"
                               : judged->owners
                                   ? "no measured file has that owner"
                                   : "no file matches the pattern; an owner needs --owners");
    else if (gate->scope == GATE_PATCH && is_measured && changes_why_no_patch(judged->changes))
        buffer_add_string(out, changes_why_no_patch(judged->changes));
    else if (gate->scope == GATE_PATCH && is_measured)
        buffer_format(out, "the changed lines that were found have no %s",
                      metric_name(gate->metric));
    else
        buffer_format(out, "no %s were measured", metric_name(gate->metric));
}

static struct verdict judge(const struct gate *gate, const struct judged *judged,
                            struct arena *texts)
{
    struct measure measure = measure_gate(gate, judged);
    bool is_patch = gate->scope == GATE_PATCH;
    bool is_of_worst = gate->scope == GATE_EACH_FILE && measure.worst;
    struct ratio ratio = is_of_worst ? part_of(gate, judged, measure.worst) : measure.sum;
    /* A change to documents or comments has nothing to cover. */
    bool is_met =
        ratio_rate(ratio) >= gate->percent ||
        (is_patch && measure.any_file && ratio.found == 0 &&
         (gate->metric == METRIC_LINES || judged->coverage->totals.of[gate->metric].found > 0));
    bool in_doubt = is_patch && judged->changes->doubts.count > 0;
    struct verdict verdict = { .passed = is_met && !in_doubt,
                               .metric = gate->metric,
                               .rate = ratio_rate(ratio),
                               .threshold = gate->percent };
    struct buffer text = { 0 };

    add_demand(&text, gate);
    verdict.demand = arena_copy(texts, buffer_span(&text));
    text.size = 0;
    if (ratio.found > 0)
        buffer_format(&text, "is %s%% (%" PRIu64 "/%" PRIu64 ")",
                      percent_beside(ratio, gate->percent).text, ratio.hit, ratio.found);
    else
        add_why_no_rate(&text, gate, judged, measure.any_file);
    if (is_of_worst) {
        buffer_add_string(&text, " in ");
        text_append(&text, name_span(&measure.worst->path), NULL);
    }
    if (is_of_worst && measure.files_under > 1)
        buffer_format(&text, ", the worst of %zu files that are under it", measure.files_under);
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

struct verdicts gates_judge(const struct gate_options *gates, const struct judged *judged,
                            struct diag *diag)
{
    struct verdicts verdicts = { 0 };

    for (size_t i = 0; i < METRICS + gates->narrow.count; i++) {
        struct gate gate = gate_at(gates, i);

        if (gate.percent > 0)
            VEC_PUSH(verdicts, judge(&gate, judged, &verdicts.texts));
    }
    if (gates->fail_on_unmeasured)
        VEC_PUSH(verdicts, judge_unmeasured(judged->changes, &verdicts.texts));
    if (gates->fail_on_drop)
        VEC_PUSH(verdicts, judge_drop(gates->most_drop, judged, diag, &verdicts.texts));
    if (gates->fail_on_lost)
        VEC_PUSH(verdicts, judge_losses(judged, diag, &verdicts.texts));
    return verdicts;
}
