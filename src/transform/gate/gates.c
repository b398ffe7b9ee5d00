#include "covfold/transform/gates.h"

#include <inttypes.h>

#include "covfold/project/owners.h"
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
    if (gate->scope == GATE_MISSED)
        buffer_add_string(out, "the number of missed lines");
    else if (gate->scope == GATE_PATCH)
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
    if (gate->scope == GATE_MISSED)
        buffer_format(out, " must be at most %" PRIu64, gate->most_missed);
    else
        buffer_format(out, " must be at least %.10g%%", gate->percent);
}

/* NULL unless the gate's pattern is an owner. */
static const struct group *owner_of(const struct gate *gate, const struct judged *judged)
{
    for (size_t i = 0; gate->pattern && judged->owners && i < judged->owners->groups.count; i++)
        if (owners_are_same(judged->owners->groups.items[i]->name.text, gate->pattern))
            return judged->owners->groups.items[i];
    return NULL;
}

static bool is_in_gate(const struct gate *gate, const struct judged *judged,
                       const struct file_identity *file)
{
    return !gate->pattern || pattern_fits(gate->pattern, judged, file);
}

/* Whose a file is, is known only if it is measured. */
static bool may_be_owned(const struct group *owner, const struct judged *judged,
                         const struct file_identity *identity)
{
    const struct file *file = coverage_find(judged->coverage, identity->key);

    for (size_t i = 0; file && i < owner->shares.count; i++)
        if (owner->shares.items[i].file == file)
            return true;
    return !file;
}

/* The first that concerns the gate's figure, or NULL. */
static const struct doubt *doubt_about(const struct gate *gate, const struct judged *judged)
{
    const struct group *owner = owner_of(gate, judged);
    unsigned figures = doubted_with(gate->metric);

    if (gate->scope == GATE_PATCH)
        figures = (figures & ~(unsigned)DOUBTED_COUNTS) | DOUBTED_PATCH;
    for (size_t i = 0; i < judged->doubts->count; i++) {
        const struct doubt *doubt = &judged->doubts->items[i];
        bool is_of_gate = doubt->files.count == 0;

        for (size_t k = 0; !is_of_gate && k < doubt->files.count; k++)
            is_of_gate = owner ? may_be_owned(owner, judged, doubt->files.items[k])
                               : is_in_gate(gate, judged, doubt->files.items[k]);
        if (is_of_gate && doubt->figures & figures)
            return doubt;
    }
    return NULL;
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

static struct measure measure_gate(const struct gate *gate, const struct judged *judged)
{
    const struct group *owner = owner_of(gate, judged);
    struct measure measure = { 0 };

    for (size_t i = 0; owner && i < owner->shares.count; i++)
        measure_file(&measure, gate, judged, owner->shares.items[i].file);
    for (size_t i = 0; !owner && i < judged->coverage->files.count; i++)
        if (is_in_gate(gate, judged, judged->coverage->files.items[i]->identity))
            measure_file(&measure, gate, judged, judged->coverage->files.items[i]);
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

static struct verdict judge(const struct gate *gate, const struct judged *judged)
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
    struct buffer demand = { 0 }, text = { 0 };

    add_demand(&demand, gate);
    if (gate->scope == GATE_MISSED)
        is_met = ratio.found > 0 && ratio_missed(ratio) <= gate->most_missed;
    if (ratio.found > 0 && gate->scope == GATE_MISSED)
        buffer_format(&text, "is %" PRIu64, ratio_missed(ratio));
    else if (ratio.found > 0)
        buffer_format(&text, "is %s%% (%" PRIu64 "/%" PRIu64 ")",
                      percent_beside(ratio, gate->percent).text, ratio.hit, ratio.found);
    else
        add_why_no_rate(&text, gate, judged, measure.any_file);
    if (is_of_worst) {
        buffer_add_string(&text, " in ");
        text_append(&text, span_of(measure.worst->identity->from_top), NULL);
    }
    if (is_of_worst && measure.files_under > 1)
        buffer_format(&text, ", the worst of %zu files that are under it", measure.files_under);
    return (struct verdict){ is_met,       buffer_string(&demand), buffer_string(&text),
                             gate->metric, ratio_rate(ratio),      .threshold = gate->percent };
}

static struct verdict judge_unmeasured(const struct changes *changes)
{
    const struct unmeasured *first = changes->unmeasured.items;
    struct buffer text = { 0 };
    size_t places = 0;

    for (size_t i = 0; i < changes->unmeasured.count; i++)
        places += MAX(first[i].lines.ranges.count, 1);
    if (places == 0) {
        buffer_add_string(&text, "it is");
    } else {
        place_append(&text, first->identity->from_top, NULL,
                     first->lines.ranges.count > 0
                         ? &(struct change_place){ .lines = first->lines.ranges.items[0] }
                         : NULL);
        if (places > 1)
            buffer_format(&text, " and %zu more", places - 1);
        buffer_add_string(&text, places > 1 ? " are not" : " is not");
    }
    return (struct verdict){ places == 0, xstrdup("all changed code must be measured"),
                             .finding = buffer_string(&text) };
}

/* A gate that the figures would pass fails, if `doubt` is not NULL. */
static void add_verdict(struct verdicts *verdicts, struct verdict verdict,
                        const struct doubt *doubt)
{
    if (verdict.passed && doubt) {
        bool has_rate = verdict.threshold > 0;
        char *finding = xformat("%s%s is in doubt; --ignore-errors %s accepts it",
                                has_rate ? verdict.finding : "that", has_rate ? ", which" : "",
                                fault_name(doubt->fault));

        free(verdict.finding);
        verdict.finding = finding;
        verdict.passed = false;
    }
    VEC_PUSH(*verdicts, verdict);
}

struct verdicts gates_judge(const struct gate_options *gates, const struct judged *judged,
                            struct diag *diag)
{
    const struct doubts *doubts = judged->doubts;
    const unsigned todays = DOUBTED_COUNTS | DOUBTED_BRANCHES;
    struct verdicts verdicts = { 0 };

    for (size_t i = 0; i < METRICS + gates->narrow.count; i++) {
        struct gate gate = gate_at(gates, i);

        if (gate.percent > 0 || gate.scope == GATE_MISSED)
            add_verdict(&verdicts, judge(&gate, judged), doubt_about(&gate, judged));
    }
    if (gates->fail_on_unmeasured)
        add_verdict(&verdicts, judge_unmeasured(judged->changes),
                    doubts_find(doubts, DOUBTED_DIFF));
    if (gates->fail_on_drop) {
        const struct totals *mark = ratchet_mark(judged);
        unsigned regions = mark && mark->of[METRIC_REGIONS].found > 0 ? DOUBTED_REGIONS : 0;

        add_verdict(&verdicts, judge_drop(gates, judged, diag),
                    mark ? doubts_find(doubts, todays | regions | DOUBTED_BASELINE) : NULL);
    }
    if (judged->history) {
        judged->history->today.has_dropped =
            gates->fail_on_drop && !verdicts.items[verdicts.count - 1].passed;
        ratchet_move_mark(gates, judged, doubts_find(doubts, todays));
    }
    if (gates->fail_on_lost)
        add_verdict(&verdicts, judge_losses(gates, judged, diag),
                    doubts_find(doubts, todays | DOUBTED_CHANGES));
    return verdicts;
}
