/* comparison_options.c - the options that compare with a diff or a baseline. */
#include "covfold/cli/commands.h"

const struct option_spec comparison_option_table[] = {
    { "diff", 0, TEXT(comparison.diff, "FILE"),
      .help = "report on the lines that a unified diff adds or changes" },
    { "fail-under-patch", 0, CALL(option_fail_under_patch, "[PATTERN=]N"),
      .help = "fail if under N% of those lines are covered" },
    { "fail-on-unmeasured", 0, FLAG(gates.fail_on_unmeasured),
      .help = "fail if it changes a source that no input measures" },
    { "baseline", 0, LIST(comparison.baselines, "INPUT"),
      .help = "report what was gained and lost since INPUT" },
    { "new-file-as-baseline", 0, FLAG(comparison.new_file_as_baseline),
      .help = "take old files that the baseline lacks as unchanged" },
    { 0 },
};
