#include "steps.h"

#include "covfold/project/git.h"
#include "covfold/project/source_edits.h"
#include "covfold/read/history.h"
#include "covfold/transform/compare.h"
#include "covfold/transform/sets.h"

static bool apply_set_operation(const struct run *run, enum set_operation operation,
                                const struct strings *operands, const struct strings *inputs)
{
    if (operands->count == 0)
        return true;
    struct coverage *other = run_load(run, inputs);
    bool applied = other && set_operation_apply(&run->rt, operation, run->coverage, other);
    coverage_free(other);
    return applied;
}

static bool check_versions(const struct run *run)
{
    struct version_options options = run->job->versions;

    options.checks_sources = !job_captures(run->job) && (run->job->front_end == FRONT_END_GENHTML ||
                                                         filters_read_sources(&run->filters));
    return versions_apply(&run->rt, &options, run->coverage);
}

static bool convert_if_asked(struct run *run)
{
    if (!run->job->conversion.diff)
        return true;
    struct coverage *converted = coverage_convert(&run->rt, &run->job->conversion, run->coverage);

    if (converted) {
        coverage_free(run->coverage);
        run->coverage = converted;
    }
    return converted;
}

static bool check_result(const struct run *run)
{
    if (run->coverage->files.count == 0) {
        selection_warn_unused(run->selection);
        static const char message[] = "the result is empty: no source file has a record left";
        if (run->job->result_may_be_empty)
            diag_warn(run->rt.diag, FAULT_EMPTY, NOWHERE, message);
        else
            diag_error(run->rt.diag, FAULT_EMPTY, NOWHERE, message);
    }
    return !diag_stopped(run->rt.diag);
}

static void judge_gates(struct run *run)
{
    const struct grouping *owners = run_subject(run).groupings[BY_OWNER];

    run->verdicts = gates_judge(
        &run->job->gates, &(struct judged){ run->coverage, run->changes, owners, run->history },
        run->rt.diag);
}

/* Lines are selected by their categories, which are then counted again for those that are left.
 * As in genhtml, the thresholds are for all lines. */
static bool compare_and_select(struct run *run, struct comparison *comparison)
{
    const struct line_selection *selection = &run->job->line_selection;
    bool compares = comparison->baseline || comparison->diff;

    if (compares && !(run->changes = compare(&run->rt, comparison)))
        return false;
    if (!callback_is_set(&selection->script))
        return true;
    judge_gates(run);
    if (!lines_select(&run->rt, selection, run->changes, run->timestamp, run->coverage))
        return false;
    if (run->coverage->files.count == 0)
        diag_warn(run->rt.diag, FAULT_EMPTY, NOWHERE, "--select-script has selected no line");
    changes_free(run->changes);
    comparison->is_excerpt = true;
    run->changes = compares ? compare(&run->rt, comparison) : NULL;
    return !diag_stopped(run->rt.diag);
}

static bool compare_if_asked(struct run *run)
{
    const struct comparison_options *options = &run->job->comparison;
    struct coverage *baseline = NULL;
    struct diff diff = { 0 };
    struct timespec measured =
        options->diff ? time_of_measuring(&run->inputs) : (struct timespec){ 0 };

    bool going = !options->diff || diff_read(run->rt.diag, options->diff, &diff);
    if (going && options->baselines.count > 0) {
        baseline = run_load(run, &run->baselines);
        going = baseline;
    }
    going =
        going && compare_and_select(run, &(struct comparison){
                                             .today = run->coverage,
                                             .baseline = baseline,
                                             .diff = options->diff ? &diff : NULL,
                                             .filters = &run->filters,
                                             .sources = run->sources,
                                             .project = run->project,
                                             .selection = run->selection,
                                             .measured = measured,
                                             .new_file_as_baseline = options->new_file_as_baseline,
                                             .match_base_names = options->elide_path_mismatch,
                                         });
    coverage_free(baseline);
    diff_free(&diff);
    return going;
}

bool run_transform(struct run *run)
{
    const struct job *job = run->job;

    if (!check_versions(run) ||
        !apply_set_operation(run, SET_INTERSECT, &job->intersect, &run->intersect) ||
        !apply_set_operation(run, SET_SUBTRACT, &job->subtract, &run->subtract) ||
        !convert_if_asked(run) ||
        !filters_apply(&run->rt, &run->filters, run->sources, run->coverage) ||
        !check_result(run) ||
        (blame_is_wanted(&job->blame) &&
         !blame_files(&run->rt, &job->blame, run->sources, run->timestamp, run->coverage)) ||
        !compare_if_asked(run))
        return false;
    /* Only now, since a pattern may be there for a changed file that is not measured. */
    if (run->coverage->files.count > 0)
        selection_warn_unused(run->selection);
    project_warn_unused(run->project);
    return !diag_stopped(run->rt.diag);
}

static bool read_history(struct run *run)
{
    const struct output *output = job_output(run->job, &history_output);

    if (!output)
        return true;
    char *commit = git_head(&run->rt, sources_root(run->sources));

    run->history =
        history_read(&run->rt, output->path, run->job->summary.keeps_history,
                     &(struct build){ run->timestamp, commit ? commit : "", run->job->build_label,
                                      .totals = run->coverage->totals });
    free(commit);
    return run->history;
}

bool run_judge(struct run *run)
{
    const struct job *job = run->job;
    struct diag *diag = run->rt.diag;
    struct grouping *groupings = run->groupings;

    if (!read_history(run) ||
        (job->owners.path && !group_by_owners(diag, &job->owners, sources_root(run->sources),
                                              run->coverage, &groupings[BY_OWNER])))
        return false;
    if (blame_is_wanted(&job->blame))
        group_by_commits(run->coverage, &job->ages, run->timestamp, &groupings[BY_AUTHOR],
                         &groupings[BY_AGE]);
    if (run->needs & NEEDS_TESTS)
        run->tests = tests_choose(diag, &job->tests, run->project, run->coverage);

    const struct output_subject subject = run_subject(run);

    if (!callback_is_set(&job->line_selection.script))
        judge_gates(run);
    job_describe(job, &run->settings);
    for (size_t i = 0; i < run->verdicts.count; i++)
        strings_add(&run->settings, run->verdicts.items[i].demand);
    return !diag_stopped(diag) && (!callback_is_set(&job->criteria.script) ||
                                   criteria_judge(&run->rt, job, &subject, &run->criteria));
}
