/* gates.c - the --fail-under thresholds. */
#include <inttypes.h>

#include "covfold/base/text.h"
#include "covfold/cli/commands.h"
#include "covfold/model/path.h"

static const char *const singular[METRICS] = { "line", "function", "branch", "condition" };

/* `value` is "PERCENT" or "PATTERN=PERCENT". */
static bool add_gate(struct job *job, struct gate gate, const char *value)
{
    const char *equals = strrchr(value, '=');

    if (equals == value || !parse_percent(equals ? equals + 1 : value, &gate.percent))
        return diag_fail(job->diag, NOWHERE,
                         "--fail-under-%s takes a percentage from 0 to 100, or PATTERN=PERCENT, "
                         "not '%s'",
                         gate.patch ? "patch" : metric_name(gate.metric), value);
    if (equals) {
        struct buffer pattern = { 0 };

        path_normalise(&pattern, span_between(value, equals));
        gate.pattern = arena_copy(&job->arena, buffer_span(&pattern));
        buffer_free(&pattern);
    }
    if (gate.pattern || gate.patch)
        VEC_PUSH(job->gates.narrow, gate);
    else
        job->gates.fail_under[gate.metric] = gate.percent;
    return true;
}

static bool option_lines(struct job *job, const char *value)
{
    return add_gate(job, (struct gate){ .metric = METRIC_LINES }, value);
}

static bool option_functions(struct job *job, const char *value)
{
    return add_gate(job, (struct gate){ .metric = METRIC_FUNCTIONS }, value);
}

static bool option_branches(struct job *job, const char *value)
{
    return add_gate(job, (struct gate){ .metric = METRIC_BRANCHES }, value);
}

static bool option_conditions(struct job *job, const char *value)
{
    return add_gate(job, (struct gate){ .metric = METRIC_CONDITIONS }, value);
}

bool option_fail_under_patch(struct job *job, const char *value)
{
    return add_gate(job, (struct gate){ .metric = METRIC_LINES, .patch = true }, value);
}

const struct option_spec gate_option_table[] = {
    { "fail-under-lines", 0, CALL(option_lines, "[PATTERN=]N"),
      .help = "fail if under N% of the lines are covered" },
    { "fail-under-functions", 0, CALL(option_functions, "[PATTERN=]N"),
      .help = "the same for functions" },
    { "fail-under-branches", 0, CALL(option_branches, "[PATTERN=]N"),
      .help = "the same for branches" },
    { "fail-under-conditions", 0, CALL(option_conditions, "[PATTERN=]N"),
      .help = "the same for MC/DC conditions" },
    { 0 },
};

/* Counts the overall thresholds first, then the narrow ones. */
static struct gate gate_at(const struct gate_options *gates, size_t index)
{
    if (index >= METRICS)
        return gates->narrow.items[index - METRICS];
    return (struct gate){ .metric = (enum metric)index, .percent = gates->fail_under[index] };
}

/* Such as "line coverage of src/net". */
static void add_subject(struct buffer *out, const struct gate *gate)
{
    buffer_format(out, "%s coverage", gate->patch ? "patch" : singular[gate->metric]);
    if (gate->pattern) {
        buffer_add_string(out, " of ");
        text_append(out, span_of(gate->pattern), NULL);
    }
}

void gates_describe(const struct gate_options *gates, struct strings *lines)
{
    struct buffer line = { 0 };

    for (size_t i = 0; i < METRICS + gates->narrow.count; i++) {
        struct gate gate = gate_at(gates, i);
        if (gate.percent == 0)
            continue;
        line.size = 0;
        add_subject(&line, &gate);
        buffer_format(&line, " must be at least %.10g%%", gate.percent);
        strings_add(lines, buffer_string(&line));
    }
    buffer_free(&line);
}

/* Returns whether any file counts for the gate. */
static bool measure(const struct run *run, const struct gate *gate, struct ratio *sum)
{
    bool any = false;

    for (size_t i = 0; i < run->coverage->files.count; i++) {
        const struct file *file = run->coverage->files.items[i];
        if (gate->pattern &&
            !path_matches(span_of(gate->pattern), name_span(&file->path), PATTERN_ANYWHERE))
            continue;
        struct ratio part = gate->patch ? changes_of_file(run->changes, file)->counts.patch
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

/* With as many decimals as it takes to show that the rate is short of `threshold`. */
static struct percent percent_under(struct ratio ratio, double threshold)
{
    struct percent percent = ratio_percent(ratio, 1);

    for (unsigned decimals = 2; decimals <= 6 && strtod(percent.text, NULL) >= threshold;
         decimals++)
        percent = ratio_percent(ratio, decimals);
    return percent;
}

/* Appends a line to `out` if the gate is missed. */
static void check_gate(struct buffer *out, const struct run *run, const struct gate *gate)
{
    struct ratio ratio = { 0 };
    bool any_file = measure(run, gate, &ratio);

    if (rate_of(ratio) >= gate->percent)
        return;
    /* A change to documents or comments has nothing to cover. */
    if (gate->patch && any_file && ratio.found == 0 && !run->changes->paths_in_doubt)
        return;

    if (run->job->gates.lcov_wording) {
        buffer_format(out, "Failed '%s' coverage criteria: %.2f < %.2f\n", singular[gate->metric],
                      rate_of(ratio) / 100, gate->percent / 100);
        return;
    }
    buffer_format(out, "%s: ", run->job->policy.program);
    add_subject(out, gate);
    buffer_format(out, " must be at least %.10g%%, but ", gate->percent);
    if (ratio.found > 0)
        buffer_format(out, "is %s%% (%" PRIu64 "/%" PRIu64 ")\n",
                      percent_under(ratio, gate->percent).text, ratio.hit, ratio.found);
    else if (gate->pattern && !any_file)
        buffer_add_string(out, "no file matches the pattern\n");
    else if (gate->patch)
        buffer_format(out, "%s\n", changes_why_no_patch(run->changes));
    else
        buffer_format(out, "no %s were measured\n", metric_name(gate->metric));
}

bool run_passes_gates(const struct run *run)
{
    const struct gate_options *gates = &run->job->gates;
    struct buffer failures = { 0 };

    for (size_t i = 0; i < METRICS + gates->narrow.count; i++) {
        struct gate gate = gate_at(gates, i);
        if (gate.percent > 0)
            check_gate(&failures, run, &gate);
    }
    bool passed = failures.size == 0;

    fflush(stdout); /* In a log, the verdict follows the totals. */
    fputs(buffer_string(&failures),
          gates->lcov_wording && !standard_output_is_taken(run->job) ? stdout : stderr);
    buffer_free(&failures);
    return passed;
}
