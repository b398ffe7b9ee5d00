/* comparison_options.c - the options that compare with a diff or a baseline. */
#include "covfold/cli/commands.h"

static bool option_fail_on_drop(struct job *job, const char *value)
{
    job->gates.fail_on_drop = true;
    return parse_percent(value, &job->gates.most_drop) ||
           diag_fail(job->diag, NOWHERE,
                     "--fail-on-drop takes percentage points from 0 to 100, such as 0.5, not '%s'",
                     value);
}

/* A line may be a range, as the outputs give it. A path may hold a colon too. */
static bool option_ignore_lost(struct job *job, const char *value)
{
    const char *colon = strrchr(value, ':');
    bool has_lines = colon && (is_digit(colon[1]) || !colon[1]);
    struct span pattern = has_lines ? span_between(value, colon) : span_of(value);
    struct span rest = span_of(has_lines ? colon + 1 : "");
    struct line_range lines = { 0, UINT32_MAX };
    bool is_read = !has_lines || span_take_u32(&rest, &lines.first);

    if (has_lines)
        lines.last = lines.first;
    if (span_take_char(&rest, '-'))
        is_read = span_take_u32(&rest, &lines.last);
    if (!is_read || rest.size > 0 || pattern.size == 0 || lines.first > lines.last)
        return diag_fail(
            job->diag, NOWHERE,
            "--ignore-lost takes PATTERN, PATTERN:LINE or PATTERN:FIRST-LAST, not '%s'", value);
    VEC_PUSH(job->gates.ignored_losses,
             (struct ignored_loss){ option_pattern(job, pattern), lines });
    return true;
}

const struct option_spec comparison_option_table[] = {
    { "since", 0, TEXT(comparison.since, "REV"), EXCLUDES("--diff"),
      .help = "report on the lines that have changed since HEAD left REV" },
    { "diff", 0, TEXT(comparison.diff, "FILE"), .help = "the same for those of a unified diff" },
    { "fail-under-patch", 0, GATE(METRIC_LINES, GATE_PATCH), NEEDS("--diff or --since"),
      .help = "fail if under N% of those lines are covered" },
    { "fail-under-patch-branches", 0, GATE(METRIC_BRANCHES, GATE_PATCH), NEEDS("--diff or --since"),
      .help = "the same for the branches on those lines" },
    { "fail-on-unmeasured", 0, FLAG(gates.fail_on_unmeasured), NEEDS("--diff or --since"),
      .help = "fail if nothing measures some of the changed code" },
    { "baseline", 0, LIST(comparison.baselines, "INPUT"),
      .help = "report what was gained and lost since INPUT" },
    { "fail-on-lost", 0, FLAG(gates.fail_on_lost), NEEDS("--baseline"),
      .help = "fail if unchanged code has lost coverage" },
    { "ignore-lost", 0, CALL(option_ignore_lost, "PATTERN[:LINE]"), .adds_up = true,
      NEEDS("--fail-on-lost"), .help = "but not there" },
    { "fail-on-drop", 0, CALL(option_fail_on_drop, "POINTS"), NEEDS("--baseline or --history"),
      .help = "fail if a rate has fallen by more, since that or in --history" },
    { "accept-drop", 0, FLAG(gates.accepts_drop), NEEDS("--baseline or --history"),
      .help = "pass those two gates, and make today's rates the mark" },
    { "new-file-as-baseline", 0, FLAG(comparison.new_file_as_baseline), NEEDS("--baseline"),
      .help = "take old files that the baseline lacks as unchanged" },
    { 0 },
};
