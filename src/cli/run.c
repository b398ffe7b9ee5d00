#include "covfold/cli/run.h"

#include <time.h>

#include "console.h"
#include "context.h"
#include "covfold/base/destination.h"
#include "covfold/base/parallel.h"
#include "covfold/base/progress.h"
#include "covfold/base/staging.h"
#include "covfold/cli/destinations.h"
#include "covfold/cli/messages.h"
#include "covfold/read/inputs.h"
#include "covfold/transform/naming.h"
#include "operands.h"
#include "steps.h"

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

/* Not if all that the run does with them is write a plain tracefile. */
static bool needs_regions(const struct job *job)
{
    return !job_writes_only_tracefile(job) || job->narrator.finished ||
           job->gates.fail_under[METRIC_REGIONS] > 0 || job->gates.narrow.count > 0;
}

static struct merge_options merge_options_of(const struct run *run)
{
    struct merge_options merge = run->job->merge;

    merge.drop[METRIC_REGIONS] |= !needs_regions(run->job);
    merge.keep_footprints = run->needs & (NEEDS_TESTS | NEEDS_INPUT_FOOTPRINTS);
    merge.tests_are_inputs = run->needs & NEEDS_INPUT_FOOTPRINTS;
    merge.forget_test_names |= !(run->needs & NEEDS_TEST_NAMES);
    merge.lcov_test_names =
        run->job->front_end != FRONT_END_OWN || dialect_is_of_lcov(job_dialect(run->job));
    return merge;
}

static bool load(struct run *run, const struct strings *inputs, enum doubted figures,
                 struct coverage *coverage)
{
    if (!inputs_read(&run->rt, run->project, run->sources, inputs, coverage) ||
        !coverage_finish(coverage, &run->rt))
        return false;
    const struct output *tracefile = job_output(run->job, &lcov_output);

    if (tracefile && coverage == run->coverage && run->job->front_end == FRONT_END_OWN &&
        !run->job->paths.as_written && !job_captures(run->job))
        project_warn_unstageable(run->project, coverage, tracefile->path);
    project_doubt_namesakes(run->project, coverage, figures, &run->doubts);
    coverage_doubt_running_blocks(coverage, figures == DOUBTED_COUNTS ? DOUBTED_BRANCHES : figures,
                                  &run->doubts, run->rt.diag);
    return !diag_stopped(run->rt.diag);
}

struct coverage *run_load(struct run *run, const struct strings *inputs, enum doubted figures)
{
    struct merge_options merge = merge_options_of(run);
    struct coverage *coverage = coverage_new(&merge);

    if (load(run, inputs, figures, coverage))
        return coverage;
    coverage_free(coverage);
    return NULL;
}

static struct capture_options capture_options_of(const struct run *run)
{
    struct capture_options options = run->job->capture;

    options.project = run->project;
    options.project_directories = sources_project(run->sources);
    options.sources = run->sources;
    options.resolver = run->resolver;
    return options;
}

static void mark_captured(struct coverage *coverage)
{
    for (size_t i = 0; i < coverage->files.count; i++)
        coverage->files.items[i]->is_captured = true;
}

static bool capture(struct run *run)
{
    const bool *on = run->job->filters.on;
    struct capture_options options = capture_options_of(run);
    bool captured = capture_read(&run->rt, &options, run->coverage);

    run->filters.markers_only_if_captured = !on[FILTER_REGION] && !on[FILTER_BRANCH_REGION];
    mark_captured(run->coverage);
    return captured;
}

static bool runs_programs(const struct job *job)
{
    return blame_is_wanted(&job->blame) || callback_is_set(&job->versions.script) ||
           callback_is_set(&job->criteria.script) || callback_is_set(&job->line_selection.script);
}

static bool read_coverage(struct run *run)
{
    const struct job *job = run->job;
    struct merge_options merge = merge_options_of(run);

    merge.packs = job_only_rewrites(job);
    merge.keep_versions = callback_is_set(&job->versions.script);
    run->coverage = coverage_new(&merge);
    if (!run_find_inputs(run) || !destinations_lose_nothing(job, &run->inputs))
        return false;
    destinations_lock_inputs(job, run->rt.staging, &run->inputs);
    if (job->sort_inputs)
        strings_sort(&run->inputs);
    /* Pipelines call lcov in loops, on files that are read before a thread would have started. */
    if (!job->threads && !job_captures(job) && !job_output(job, &html_output) &&
        !runs_programs(job) && inputs_size(&run->inputs, SMALL_INPUT) < SMALL_INPUT)
        run->rt.threads = 1;
    return narrate(run, job->narrator.found) && (!job_captures(job) || capture(run)) &&
           load(run, &run->inputs, DOUBTED_COUNTS, run->coverage) &&
           destinations_spare_sources(job, run->coverage);
}

/* Writing. */

struct output_subject run_subject(const struct run *run)
{
    bool has_commits = blame_is_wanted(&run->job->blame);

    return (struct output_subject){
        .coverage = run->coverage,
        .changes = run->changes,
        .doubts = &run->doubts,
        .verdicts = &run->verdicts,
        .groupings = { [BY_OWNER] = run->job->owners.path ? &run->groupings[BY_OWNER] : NULL,
                       [BY_AUTHOR] = has_commits ? &run->groupings[BY_AUTHOR] : NULL,
                       [BY_AGE] = has_commits ? &run->groupings[BY_AGE] : NULL },
        .history = run->history,
        .tests = &run->tests,
        .context = &run->context,
        .sources = run->sources,
        .inputs = &run->inputs,
        .settings = &run->settings,
        .project_file = run->job->project_file,
        .timestamp = run->timestamp,
        .options = run->options,
    };
}

/* If it did, a retry would pass. */
static bool would_replace_failed_baseline(const struct run *run, const char *path)
{
    bool has_failed = false, is_baseline = false;

    for (size_t i = 0; i < run->verdicts.count; i++)
        has_failed |= run->verdicts.items[i].is_of_ratchet && !run->verdicts.items[i].passed;
    for (size_t i = 0; has_failed && !is_baseline && i < run->baselines.count; i++)
        is_baseline =
            destination_of(path) == DESTINATION_FILE && is_same_file(path, run->baselines.items[i]);
    if (is_baseline)
        diag_note(run->rt.diag, FAULT_UNUSED, (struct place){ .file = path },
                  "this baseline is left as it is, since the run has failed its ratchet; "
                  "--accept-drop replaces it");
    return is_baseline;
}

static bool write_outputs(const struct run *run, const struct output *outputs, size_t count)
{
    const struct output_subject subject = run_subject(run);
    const struct callback *simplify = &run->job->simplify_script;
    bool written = true;

    if (run->needs & NEEDS_DEMANGLING) {
        coverage_demangle(run->coverage, &run->rt);
        written =
            !callback_is_set(simplify) || names_simplify_by(&run->rt, simplify, run->coverage);
    }
    for (size_t i = 0; written && i < count; i++)
        written = would_replace_failed_baseline(run, outputs[i].path) ||
                  output_write(&run->rt, &outputs[i], &subject);
    return written && !diag_stopped(run->rt.diag);
}

/* The tasks. */

static void note_path_fault(void *context, const struct diag_message *message)
{
    *(bool *)context |= message->fault == FAULT_SOURCE || message->fault == FAULT_PATH;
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

    return read_coverage(run) && run_transform(run) && run_judge(run) &&
           narrate(run, job->narrator.loaded) &&
           write_outputs(run, job->outputs.items, job->outputs.count) && warn_of_moved_files(run);
}

static void write_object(void *context, const char *file, struct coverage *coverage)
{
    struct run part = *(const struct run *)context;
    char *path = xformat("%s.info", file);

    part.rt.threads = 1;
    part.rt.progress = NULL;
    part.coverage = coverage;
    mark_captured(coverage);
    if (!coverage_finish(coverage, &part.rt) ||
        !versions_apply(&part.rt, &part.job->versions, coverage) ||
        !filters_apply(&part.rt, &part.filters, part.sources, coverage) ||
        !write_outputs(&part, &(struct output){ &lcov_output, path }, 1))
        diag_stop(part.rt.diag);
    free(path);
}

static bool capture_each_object(struct run *run)
{
    run->needs = output_needs(&lcov_output, &run->options);
    struct merge_options merge = merge_options_of(run);
    struct capture_options options = capture_options_of(run);

    return narrate(run, run->job->narrator.found) &&
           capture_read_each(&run->rt, &options, &merge, write_object, run);
}

static bool pack(struct run *run)
{
    return narrate(run, run->job->narrator.found) &&
           destination_loses_nothing(run->job, run->job->package, NULL, &run->inputs) &&
           capture_pack(&run->rt, &run->job->capture, run->job->package);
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

struct runtime job_runtime(const struct job *job)
{
    return (struct runtime){
        .diag = job->diag,
        .staging = job->outer_staging ? staging_nest(job->outer_staging, job->diag)
                                      : staging_new(job->diag, job->scratch_directory),
        .progress = job->quiet ? NULL : progress_new(),
        .threads = job->threads ? MIN(job->threads, MOST_THREADS) : usable_cpus(),
    };
}

static bool begin(struct run *run, const struct job *job)
{
    *run = (struct run){
        .job = job,
        .rt = job_runtime(job),
        .filters = job->filters,
        .options = { &job->tracefile, &job->site, &job->cobertura, &job->function_list,
                     &job->summary, run },
    };
    run->sources = sources_new(&job->sources, &run->rt);
    run->resolver = resolver_new(&run->rt, &job->resolve_script);
    if (run->sources)
        run->project = project_new(&job->paths, run->sources, run->resolver, job->diag);
    if (job_captures(job) && !job->filters.no_markers)
        run->filters.on[FILTER_REGION] = run->filters.on[FILTER_BRANCH_REGION] = true;
    for (size_t i = 0; i < job->outputs.count; i++)
        run->needs |= output_needs(job->outputs.items[i].format, &run->options);
    return run->project && message_counts_are_valid(job) && read_timestamp(run) && context_ask(run);
}

/* Frees all but the coverage. */
static void end(struct run *run)
{
    progress_free(run->rt.progress);
    staging_free(run->rt.staging);
    doubts_free(&run->doubts);
    verdicts_free(&run->verdicts);
    for (enum grouping_kind kind = 0; kind < GROUPINGS; kind++)
        grouping_free(&run->groupings[kind]);
    history_free(run->history);
    free(run->tests.items);
    strings_free(&run->criteria.remarks);
    strings_free(&run->settings);
    strings_free(&run->context);
    resolver_free(run->resolver);
    changes_free(run->changes);
    strings_free(&run->inputs);
    strings_free(&run->baselines);
    strings_free(&run->carried);
    strings_free(&run->intersect);
    strings_free(&run->subtract);
    project_free(run->project);
    sources_free(run->sources);
}

/* Returns whether the run passes. */
static bool conclude(const struct run *run)
{
    size_t missed = print_missed_gates(run->job, &run->verdicts);

    print_criteria(run->job, &run->criteria);
    message_counts_check(run->job);
    return missed == 0 && !run->criteria.failed && !diag_failed(run->rt.diag);
}

bool run_job(const struct job *job, struct coverage **model)
{
    static bool (*const tasks[])(struct run *) = {
        [TASK_FOLD] = fold,
        [TASK_EACH_OBJECT] = capture_each_object,
        [TASK_PACK] = pack,
        [TASK_ZERO_COUNTERS] = zero_counters,
    };
    struct run run;
    bool passed = begin(&run, job) && tasks[job->task](&run) && staging_publish(run.rt.staging) &&
                  narrate(&run, job->narrator.finished) && conclude(&run);

    end(&run);
    *model = run.coverage;
    return passed;
}
