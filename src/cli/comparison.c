/* comparison.c - the options and the stage that compare with a diff or a baseline. */
#include "covfold/cli/commands.h"
#include "covfold/transform/compare.h"

const struct option_spec comparison_option_table[] = {
    { "diff", 0, TEXT(comparison.diff, "FILE"),
      .help = "report on the lines that a unified diff adds or changes" },
    { "fail-under-patch", 0, CALL(option_fail_under_patch, "[PATTERN=]N"),
      .help = "fail if under N% of those lines are covered" },
    { "baseline", 0, LIST(comparison.baselines, "INPUT"),
      .help = "report what was gained and lost since INPUT" },
    { "new-file-as-baseline", 0, FLAG(comparison.new_file_as_baseline),
      .help = "take old files that the baseline lacks as unchanged" },
    { 0 },
};

bool run_compare(struct run *run)
{
    const struct comparison_options *options = &run->job->comparison;
    struct coverage *baseline = NULL;
    struct diff diff = { 0 };

    if (!options->diff && options->baselines.count == 0)
        return true;
    bool going = !options->diff || diff_read(run->rt.diag, options->diff, &diff);
    if (going && options->baselines.count > 0) {
        baseline = run_load(run, &options->baselines);
        going = baseline;
    }
    if (going)
        run->changes = compare(&run->rt, &(struct comparison){
                                             .today = run->coverage,
                                             .baseline = baseline,
                                             .diff = options->diff ? &diff : NULL,
                                             .filters = &run->job->filters,
                                             .sources = run->sources,
                                             .new_file_as_baseline = options->new_file_as_baseline,
                                             .match_base_names = options->elide_path_mismatch,
                                         });
    coverage_free(baseline);
    diff_free(&diff);
    return run->changes;
}
