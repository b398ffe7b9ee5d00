#include "covfold/cli/run.h"

#include <time.h>

#include "console.h"
#include "covfold/base/parallel.h"
#include "covfold/base/progress.h"
#include "covfold/base/staging.h"
#include "covfold/cli/destinations.h"
#include "covfold/read/inputs.h"
#include "covfold/transform/compare.h"
#include "covfold/transform/sets.h"

enum { MOST_THREADS = 1024, SMALL_INPUT = 128 << 10 };

/* Prints the messages so far, and lets the front end speak. Returns whether the run goes on. */
static bool narrate(const struct run *run, void (*narrator)(const struct run *run))
{
    fflush(stdout); /* keeps the order under 2>&1 */
    diag_flush(run->rt.diag);
    if (narrator && !diag_stopped(run->rt.diag))
        narrator(run);
    return !diag_stopped(run->rt.diag);
}

/* Reading. */

static struct intake intake_of(const struct run *run)
{
    struct intake intake = run->job->intake;

    intake.forget_test_names |= !(run->needs & NEEDS_TEST_NAMES);
    selection_install(run->selection, &intake);
    return intake;
}

/* Reads more inputs, such as a baseline, under the job's selection but not its filters.
 * The caller frees the finished result. Returns NULL if the run has stopped. */
static struct coverage *load(const struct run *run, const struct strings *operands)
{
    struct intake intake = intake_of(run);
    struct coverage *coverage = coverage_new(&intake);
    struct strings inputs = { 0 };

    bool loaded = inputs_find(run->rt.diag, operands, run->job->input_pattern, &inputs) &&
                  inputs_read(&run->rt, &inputs, coverage) && coverage_finish(coverage, &run->rt);
    strings_free(&inputs);
    if (loaded)
        return coverage;
    coverage_free(coverage);
    return NULL;
}

static bool capture(struct run *run)
{
    const bool *on = run->job->filters.on;
    bool captured = capture_read(&run->rt, &run->job->capture, run->coverage);

    run->filters.markers_only_if_captured = !on[FILTER_REGION] && !on[FILTER_BRANCH_REGION];
    for (size_t i = 0; i < run->coverage->files.count; i++)
        run->coverage->files.items[i]->is_captured = true;
    return captured;
}

static bool read_coverage(struct run *run)
{
    const struct job *job = run->job;
    struct intake intake = intake_of(run);

    run->coverage = coverage_new(&intake);
    if (!inputs_find(run->rt.diag, &job->operands, job->input_pattern, &run->inputs) ||
        !destinations_lose_nothing(job, &run->inputs))
        return false;
    /* Pipelines call lcov in loops, on files that are read before a thread would have started. */
    if (!job->threads && !job_captures(job) && !job_output(job, &html_output) &&
        inputs_size(&run->inputs, SMALL_INPUT) < SMALL_INPUT)
        run->rt.threads = 1;
    return narrate(run, job->narrator.found) && (!job_captures(job) || capture(run)) &&
           inputs_read(&run->rt, &run->inputs, run->coverage) &&
           coverage_finish(run->coverage, &run->rt);
}

/* Transforming. */

static bool apply_set_operation(const struct run *run, enum set_operation operation,
                                const struct strings *operands)
{
    if (operands->count == 0)
        return true;
    struct coverage *other = load(run, operands);
    bool applied = other && set_operation_apply(&run->rt, operation, run->coverage, other);
    coverage_free(other);
    return applied;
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

static bool compare_if_asked(struct run *run)
{
    const struct comparison_options *options = &run->job->comparison;
    struct coverage *baseline = NULL;
    struct diff diff = { 0 };

    if (!options->diff && options->baselines.count == 0)
        return true;
    bool going = !options->diff || diff_read(run->rt.diag, options->diff, &diff);
    if (going && options->baselines.count > 0) {
        baseline = load(run, &options->baselines);
        going = baseline;
    }
    if (going)
        run->changes = compare(&run->rt, &(struct comparison){
                                             .today = run->coverage,
                                             .baseline = baseline,
                                             .diff = options->diff ? &diff : NULL,
                                             .filters = &run->filters,
                                             .sources = run->sources,
                                             .project = run->project,
                                             .selection = run->selection,
                                             .new_file_as_baseline = options->new_file_as_baseline,
                                             .match_base_names = options->elide_path_mismatch,
                                         });
    coverage_free(baseline);
    diff_free(&diff);
    return run->changes;
}

static bool transform(struct run *run)
{
    const struct job *job = run->job;

    if (!apply_set_operation(run, SET_INTERSECT, &job->intersect) ||
        !apply_set_operation(run, SET_SUBTRACT, &job->subtract) ||
        !filters_apply(&run->rt, &run->filters, run->sources, run->coverage) ||
        !check_result(run) || !compare_if_asked(run))
        return false;
    /* Only now, since a pattern may be there for a changed file that is not measured. */
    if (run->coverage->files.count > 0)
        selection_warn_unused(run->selection);
    project_warn_unused(run->project);
    run->verdicts = gates_judge(&job->gates, run->coverage, run->changes);
    return !diag_stopped(run->rt.diag);
}

/* Writing. */

static struct coverage *read_alone(const void *reader, size_t input)
{
    const struct run *run = reader;
    struct coverage *coverage = load(run, &(struct strings){ &run->inputs.items[input], 1, 1 });

    if (coverage && !filters_apply(&run->rt, &run->filters, run->sources, coverage)) {
        coverage_free(coverage);
        return NULL;
    }
    return coverage;
}

static bool write_outputs(const struct run *run, const struct output *outputs, size_t count)
{
    struct strings settings = { 0 };
    const struct output_subject subject = {
        .coverage = run->coverage,
        .changes = run->changes,
        .verdicts = &run->verdicts,
        .sources = run->sources,
        .inputs = &run->inputs,
        .settings = &settings,
        .timestamp = run->timestamp,
        .options = run->options,
        .read_alone = read_alone,
        .reader = run,
    };
    bool written = true;

    job_describe(run->job, &settings);
    for (size_t i = 0; i < run->verdicts.count; i++)
        strings_add(&settings, run->verdicts.items[i].demand);
    if (run->needs & NEEDS_DEMANGLING)
        coverage_demangle(run->coverage, &run->rt);
    for (size_t i = 0; written && i < count; i++)
        written = output_write(&run->rt, &outputs[i], &subject);
    strings_free(&settings);
    return written && !diag_stopped(run->rt.diag);
}

/* The tasks. */

static void note_path_fault(void *context, const struct diag_entry *entry)
{
    *(bool *)context |= entry->fault == FAULT_SOURCE || entry->fault == FAULT_PATH;
}

/* That the files were measured elsewhere only matters where something has missed them. */
static bool warn_of_moved_files(const struct run *run)
{
    bool matters = run->needs & NEEDS_FROM_TOP;

    diag_each(run->rt.diag, note_path_fault, &matters);
    if (matters)
        project_warn_moved(run->project, run->coverage);
    return !diag_stopped(run->rt.diag);
}

static bool fold(struct run *run)
{
    const struct job *job = run->job;

    return read_coverage(run) && transform(run) && narrate(run, job->narrator.loaded) &&
           write_outputs(run, job->outputs.items, job->outputs.count) && warn_of_moved_files(run);
}

static void write_object(void *context, const char *file, struct coverage *coverage)
{
    struct run part = *(const struct run *)context;
    char *path = xformat("%s.info", file);

    part.rt.threads = 1;
    part.rt.progress = NULL;
    part.coverage = coverage;
    if (!coverage_finish(coverage, &part.rt) ||
        !filters_apply(&part.rt, &part.filters, part.sources, coverage) ||
        !write_outputs(&part, &(struct output){ &lcov_output, path }, 1))
        diag_stop(part.rt.diag);
    free(path);
}

static bool capture_each_object(struct run *run)
{
    run->needs = output_needs(&lcov_output, &run->options);
    struct intake intake = intake_of(run);

    return narrate(run, run->job->narrator.found) &&
           capture_read_each(&run->rt, &run->job->capture, &intake, write_object, run);
}

static bool zero_counters(struct run *run)
{
    return narrate(run, run->job->narrator.found) &&
           capture_zero_counters(&run->rt, &run->job->capture);
}

static bool read_timestamp(struct run *run)
{
    const char *given = getenv("SOURCE_DATE_EPOCH");
    struct span rest = span_of(given ? given : "");
    uint32_t seconds = 0;

    if (rest.size > 0 && (!span_take_u32(&rest, &seconds) || rest.size > 0))
        return diag_fail(run->rt.diag, NOWHERE,
                         "SOURCE_DATE_EPOCH must be a number of seconds, not '%s'", given);
    run->timestamp = given && *given ? seconds : time(NULL);
    return true;
}

static bool begin(struct run *run, const struct job *job)
{
    *run = (struct run){
        .job = job,
        .rt = {
            .diag = job->diag,
            .staging = staging_new(job->diag),
            .progress = job->quiet ? NULL : progress_new(),
            .threads = job->threads ? MIN(job->threads, MOST_THREADS) : usable_cpus(),
        },
        .sources = sources_new(&job->sources, job->diag),
        .filters = job->filters,
        .options = { &job->tracefile, &job->site, &job->cobertura, &job->function_list, job->front_end_options },
    };
    run->project = run->sources ? project_new(&job->paths, run->sources, job->diag) : NULL;
    run->selection = run->project ? selection_new(&job->selection, run->project, job->diag) : NULL;
    if (job_captures(job) && !job->filters.no_markers)
        run->filters.on[FILTER_REGION] = run->filters.on[FILTER_BRANCH_REGION] = true;
    for (size_t i = 0; i < job->outputs.count; i++)
        run->needs |= output_needs(job->outputs.items[i].format, &run->options);
    return !diag_stopped(job->diag) && read_timestamp(run);
}

/* Frees all but the coverage. */
static void end(struct run *run)
{
    progress_free(run->rt.progress);
    staging_free(run->rt.staging);
    verdicts_free(&run->verdicts);
    changes_free(run->changes);
    strings_free(&run->inputs);
    selection_free(run->selection);
    project_free(run->project);
    sources_free(run->sources);
}

bool run_job(const struct job *job, struct coverage **model)
{
    static bool (*const tasks[])(struct run *) = {
        [TASK_FOLD] = fold,
        [TASK_EACH_OBJECT] = capture_each_object,
        [TASK_ZERO_COUNTERS] = zero_counters,
    };
    struct run run;
    bool passed = begin(&run, job) && tasks[job->task](&run) && staging_publish(run.rt.staging) &&
                  narrate(&run, job->narrator.finished) &&
                  print_missed_gates(job, &run.verdicts) == 0 && !diag_failed(job->diag);

    end(&run);
    *model = run.coverage;
    return passed;
}
