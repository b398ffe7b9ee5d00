#include "steps.h"

#include "covfold/project/git.h"
#include "covfold/project/source_edits.h"
#include "covfold/read/history.h"
#include "covfold/transform/compare.h"
#include "covfold/transform/gaps.h"
#include "covfold/transform/sets.h"

static bool apply_set_operation(struct run *run, enum set_operation operation,
                                const struct strings *operands, const struct strings *inputs)
{
    if (operands->count == 0)
        return true;
    struct coverage *other = run_load(run, inputs, DOUBTED_COUNTS);
    bool applied = other && set_operation_apply(&run->rt, operation, run->coverage, other);
    coverage_free(other);
    return applied;
}

/* What can be carried forward is, before the rest counts as missed. */
static bool fill_gaps(struct run *run)
{
    const struct job *job = run->job;
    const struct gaps gaps = { &run->rt, run->project, run->sources, run->coverage, &run->doubts };

    if (job->carry_forward.count > 0) {
        struct coverage *earlier = run_load(run, &run->carried, DOUBTED_COUNTS);
        bool is_carried = earlier && gaps_carry_forward(&gaps, earlier);

        coverage_free(earlier);
        if (!is_carried)
            return false;
    }
    if (job->unloaded.count > 0 && !gaps_count_as_missed(&gaps, &job->unloaded))
        return false;
    gaps_doubt_lacking(&gaps);
    return !diag_stopped(run->rt.diag);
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
    struct coverage *converted =
        coverage_convert(&run->rt, &run->job->conversion, run->project, run->coverage);

    if (converted) {
        coverage_free(run->coverage);
        run->coverage = converted;
    }
    return converted;
}

static bool check_result(const struct run *run)
{
    if (run->coverage->files.count == 0) {
        project_warn_unused(run->project);
        static const char message[] = "the result is empty: no source file has a record left";
        if (run->job->result_may_be_empty)
            diag_warn(run->rt.diag, FAULT_EMPTY, NOWHERE, message);
        else
            diag_error(run->rt.diag, FAULT_EMPTY, NOWHERE, message);
    }
    return !diag_stopped(run->rt.diag);
}

bool job_only_rewrites(const struct job *job)
{
    size_t other_inputs = job->carry_forward.count + job->unloaded.count + job->intersect.count +
                          job->subtract.count + job->comparison.baselines.count;

    return job_writes_only_tracefile(job) && !job_captures(job) && other_inputs == 0 &&
           !job->conversion.diff && !job->comparison.diff && !job->comparison.since &&
           filters_are_idle(&job->filters) && !blame_is_wanted(&job->blame) && !job->owners.path &&
           !callback_is_set(&job->criteria.script) && !callback_is_set(&job->line_selection.script);
}

bool run_transform(struct run *run)
{
    const struct job *job = run->job;

    if (!fill_gaps(run) || !check_versions(run) ||
        !apply_set_operation(run, SET_INTERSECT, &job->intersect, &run->intersect) ||
        !apply_set_operation(run, SET_SUBTRACT, &job->subtract, &run->subtract) ||
        !convert_if_asked(run) ||
        !filters_apply(&run->rt, &run->filters, run->sources, run->coverage) || !check_result(run))
        return false;
    /* With --checksum, the filters have made a checksum that differs an error. A choice of tests
     * expects its sources to have changed. */
    if (!choice_is_by_change(&job->tests))
        doubt_edited_sources(&run->rt, run->sources, run->coverage, !job->filters.checksums,
                             &run->doubts);
    if (job_dialect(job) == DIALECT_COVFOLD)
        fingerprint_sources(&run->rt, run->sources, &run->doubts, run->coverage);
    coverage_doubt_regions(run->coverage, &run->doubts, run->rt.diag);
    return !blame_is_wanted(&job->blame) ||
           blame_files(&run->rt, &job->blame, run->sources, run->timestamp, run->coverage,
                       &run->doubts);
}

static bool read_history(struct run *run)
{
    const struct output *output = job_output(run->job, &history_output);

    if (!output)
        return true;
    char *commit =
        git_answer(&run->rt, run->job->summary.keeps_history ? SEVERITY_WARNING : SEVERITY_ERROR,
                   sources_root(run->sources), GIT("rev-parse", "--verify", "--quiet", "HEAD"));
    const struct build today = { run->timestamp, commit ? commit : "", run->job->build_label,
                                 sources_root(run->sources), .totals = run->coverage->totals };

    run->history = history_read(&run->rt, output->path, run->job->summary.keeps_history, &today,
                                run->coverage);
    free(commit);
    return run->history && !diag_stopped(run->rt.diag);
}

static bool compare_if_asked(struct run *run, const struct comparison *comparison)
{
    changes_free(run->changes);
    run->changes = comparison->baseline || comparison->diff ? compare(&run->rt, comparison) : NULL;
    return !diag_stopped(run->rt.diag);
}

/* A drop-in's thresholds go by the figures alone, as lcov's do. */
static bool judge_gates(struct run *run)
{
    const struct job *job = run->job;
    const struct doubts none = { 0 };

    if (!read_history(run) ||
        (job->owners.path && !group_by_owners(job->diag, &job->owners, sources_root(run->sources),
                                              run->coverage, &run->groupings[BY_OWNER])))
        return false;
    const struct judged judged = {
        run->coverage, job->front_end == FRONT_END_OWN ? &run->doubts : &none,
        run->changes,  run_subject(run).groupings[BY_OWNER],
        run->history,  job->paths.any_case
    };

    run->verdicts = gates_judge(&job->gates, &judged, job->diag);
    return !diag_stopped(job->diag);
}

/* Lines are selected by their categories, which are then counted again for those that are left. */
static bool select_if_asked(struct run *run, struct comparison *comparison)
{
    if (!callback_is_set(&run->job->line_selection.script))
        return true;
    if (!lines_select(&run->rt, &run->job->line_selection, run->changes, run->timestamp,
                      run->coverage))
        return false;
    if (run->coverage->files.count == 0)
        diag_warn(run->rt.diag, FAULT_EMPTY, NOWHERE, "--select-script has selected no line");
    comparison->is_excerpt = true;
    comparison->doubts = NULL;
    return compare_if_asked(run, comparison);
}

/* From a file or from git. Returns NULL if neither is given, or the run has stopped. */
static const struct diff *load_diff(const struct run *run, const char *path, const char *since,
                                    struct diff *diff)
{
    bool is_read = since ? diff_since(&run->rt, sources_repository(run->sources), since, diff)
                         : path && diff_read(run->rt.diag, path, diff);

    return is_read ? diff : NULL;
}

static bool choose_tests(struct run *run)
{
    const struct test_choice *choice = &run->job->tests;
    struct diff diff = { 0 };
    const struct measured_change change = {
        &run->rt, load_diff(run, choice->changed_by, choice->since, &diff), run->project,
        run->sources, run->coverage
    };

    run->tests = tests_choose(choice, &change);
    diff_free(&diff);
    return !diag_stopped(run->rt.diag);
}

/* As in genhtml, the gates are for all lines, and so come before the selection. */
static bool compare_judge_and_select(struct run *run)
{
    const struct comparison_options *options = &run->job->comparison;
    struct diff diff = { 0 };
    const struct diff *patch = load_diff(run, options->diff, options->since, &diff);
    bool going = !diag_stopped(run->rt.diag);
    struct coverage *baseline = going && options->baselines.count > 0
                                    ? run_load(run, &run->baselines, DOUBTED_BASELINE)
                                    : NULL;
    struct comparison comparison = {
        .today = run->coverage,
        .baseline = baseline,
        .diff = patch,
        .filters = &run->filters,
        .sources = run->sources,
        .project = run->project,
        .doubts = &run->doubts,
        .new_file_as_baseline = options->new_file_as_baseline,
        .by_numbers = run->job->front_end != FRONT_END_OWN,
        .match_base_names = options->elide_path_mismatch,
    };

    going = !diag_stopped(run->rt.diag) && compare_if_asked(run, &comparison);
    /* Only now, since a pattern may be there for a changed file that is not measured. */
    if (going && run->coverage->files.count > 0)
        project_warn_unused(run->project);
    going = going && judge_gates(run) && select_if_asked(run, &comparison);
    coverage_free(baseline);
    diff_free(&diff);
    return going;
}

bool run_judge(struct run *run)
{
    const struct job *job = run->job;

    if ((run->needs & NEEDS_TESTS && !choose_tests(run)) || !compare_judge_and_select(run))
        return false;
    if (blame_is_wanted(&job->blame))
        group_by_commits(run->coverage, &job->ages, run->timestamp, &run->groupings[BY_AUTHOR],
                         &run->groupings[BY_AGE]);
    job_describe(job, &run->settings);
    for (size_t i = 0; i < run->verdicts.count; i++)
        strings_add(&run->settings, run->verdicts.items[i].demand);

    const struct output_subject subject = run_subject(run);

    if (callback_is_set(&job->criteria.script) && !diag_stopped(job->diag) &&
        criteria_judge(&run->rt, job, &subject, &run->criteria))
        VEC_PUSH(run->verdicts, criteria_verdict(&run->criteria));
    return !diag_stopped(job->diag);
}
