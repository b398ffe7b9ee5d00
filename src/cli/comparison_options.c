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

const struct option_spec comparison_option_table[] = {
    { "diff", 0, TEXT(comparison.diff, "FILE"),
      .help = "report on the lines that a unified diff adds or changes" },
    { "fail-under-patch", 0, GATE(METRIC_LINES, GATE_PATCH), NEEDS("--diff"),
      .help = "fail if under N% of those lines are covered" },
    { "fail-under-patch-branches", 0, GATE(METRIC_BRANCHES, GATE_PATCH), NEEDS("--diff"),
      .help = "the same for the branches on those lines" },
    { "fail-on-unmeasured", 0, FLAG(gates.fail_on_unmeasured), NEEDS("--diff"),
      .help = "fail if it changes a source that no input measures" },
    { "baseline", 0, LIST(comparison.baselines, "INPUT"),
      .help = "report what was gained and lost since INPUT" },
    { "fail-on-lost", 0, FLAG(gates.fail_on_lost), NEEDS("--baseline"),
      .help = "fail if unchanged code has lost coverage" },
    { "fail-on-drop", 0, CALL(option_fail_on_drop, "POINTS"), NEEDS("--baseline or --history"),
      .help = "fail if a rate has fallen by more, since that or in --history" },
    { "new-file-as-baseline", 0, FLAG(comparison.new_file_as_baseline), NEEDS("--baseline"),
      .help = "take old files that the baseline lacks as unchanged" },
    { 0 },
};
