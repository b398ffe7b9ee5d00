#include "covfold/cli/job.h"

#include <stdio.h>
#include <time.h>

#include "covfold/base/parallel.h"
#include "covfold/base/progress.h"
#include "covfold/base/staging.h"
#include "covfold/read/inputs.h"
#include "covfold/transform/sets.h"

enum { MOST_THREADS = 1024, SMALL_INPUT = 128 << 10 };

void job_init(struct job *job, const char *program)
{
    *job = (struct job){
        .policy = { .program = program },
        .site = site_defaults(),
        .function_list = { .max_calls = UINT64_MAX },
    };
    job->diag = diag_new(&job->policy);
}

void job_free(struct job *job)
{
    struct strings *lists[] = {
        &job->operands,          &job->selection.include,
        &job->selection.exclude, &job->selection.substitutions,
        &job->sources.roots,     &job->intersect,
        &job->subtract,          &job->tracefile.comments,
        &job->site.prefixes,
    };

    for (size_t i = 0; i < COUNT_OF(lists); i++)
        strings_free(lists[i]);
    capture_options_free(&job->capture);
    filter_options_free(&job->filters);
    report_options_free(job);
    diag_free(job->diag);
    arena_free(&job->arena);
}

static bool is_capture(const struct job *job)
{
    return job->capture.directories.count > 0;
}

static struct coverage *new_coverage(const struct run *run)
{
    const struct job *job = run->job;
    struct intake intake = job->intake;

    bool site_has_tests =
        job->site.directory && (job->site.show_tests || job->site.description_file);
    if (!job->tracefile.path && !site_has_tests)
        intake.forget_test_names = true;
    intake.admit = selection_admit;
    intake.admit_context = run->selection;
    return coverage_new(&intake);
}

struct coverage *run_load(const struct run *run, const struct strings *operands)
{
    struct coverage *coverage = new_coverage(run);
    struct strings inputs = { 0 };

    bool loaded = inputs_find(run->rt.diag, operands, run->job->input_pattern, &inputs) &&
                  inputs_read(&run->rt, &inputs, coverage) && coverage_finish(coverage, &run->rt);
    strings_free(&inputs);
    if (loaded)
        return coverage;
    coverage_free(coverage);
    return NULL;
}

/* Prints the messages so far, and lets the front end speak. Returns whether the run goes on. */
static bool narrate(const struct run *run, void (*narrator)(const struct run *run))
{
    fflush(stdout); /* keeps the order under 2>&1 */
    diag_flush(run->rt.diag);
    if (narrator && !diag_stopped(run->rt.diag))
        narrator(run);
    return !diag_stopped(run->rt.diag);
}

static bool read_coverage(struct run *run)
{
    const struct job *job = run->job;

    run->coverage = new_coverage(run);
    if (!inputs_find(run->rt.diag, &job->operands, job->input_pattern, &run->inputs))
        return false;
    /* Pipelines call lcov in loops, on files that are read before a thread would have started. */
    if (!job->threads && !is_capture(job) && !job->site.directory &&
        inputs_size(&run->inputs, SMALL_INPUT) < SMALL_INPUT)
        run->rt.threads = 1;
    return narrate(run, job->narrator.found) &&
           (!is_capture(job) || capture_read(&run->rt, &job->capture, run->coverage)) &&
           inputs_read(&run->rt, &run->inputs, run->coverage) &&
           coverage_finish(run->coverage, &run->rt);
}

static bool apply_set_operation(const struct run *run, enum set_operation operation,
                                const struct strings *operands)
{
    if (operands->count == 0)
        return true;
    struct coverage *other = run_load(run, operands);
    bool applied = other && set_operation_apply(&run->rt, operation, run->coverage, other);
    coverage_free(other);
    return applied;
}

static bool check_result(const struct run *run)
{
    selection_warn_unused(run->selection);
    if (run->coverage->files.count == 0) {
        static const char message[] = "the result is empty: no source file has a record left";
        if (run->job->result_may_be_empty)
            diag_warn(run->rt.diag, FAULT_EMPTY, NOWHERE, message);
        else
            diag_error(run->rt.diag, FAULT_EMPTY, NOWHERE, message);
    }
    return !diag_stopped(run->rt.diag);
}

static bool transform(struct run *run)
{
    const struct job *job = run->job;
    struct filter_options filters = job->filters;

    if (is_capture(job) && !filters.no_markers)
        filters.on[FILTER_REGION] = filters.on[FILTER_BRANCH_REGION] = true;
    return apply_set_operation(run, SET_INTERSECT, &job->intersect) &&
           apply_set_operation(run, SET_SUBTRACT, &job->subtract) &&
           filters_apply(&run->rt, &filters, run->sources, run->coverage) && check_result(run) &&
           run_compare(run);
}

static void describe(struct strings *lines, const char *option, const struct strings *values)
{
    for (size_t i = 0; i < values->count; i++)
        VEC_PUSH(*lines, xformat("%s %s", option, values->items[i]));
}

static bool write_site(const struct run *run)
{
    const struct job *job = run->job;
    struct strings settings = { 0 };

    describe(&settings, "--substitute", &job->selection.substitutions);
    describe(&settings, "--include", &job->selection.include);
    describe(&settings, "--exclude", &job->selection.exclude);
    describe(&settings, "--intersect", &job->intersect);
    describe(&settings, "--subtract", &job->subtract);
    describe(&settings, "--omit-lines", &job->filters.omit_lines);
    describe(&settings, "--erase-functions", &job->filters.erase_functions);
    gates_describe(&job->gates, &settings);

    struct site_subject subject = { run->coverage, run->changes, run->sources,
                                    &run->inputs,  &settings,    run->timestamp };
    bool written = site_write(&run->rt, &job->site, &subject);
    strings_free(&settings);
    return written;
}

static bool write_outputs(const struct run *run)
{
    const struct job *job = run->job;

    bool xml_has_names =
        job->reports.cobertura && !job->reports.xml.no_methods && !job->reports.xml.mangled;
    if (job->site.directory || xml_has_names)
        coverage_demangle(run->coverage, &run->rt);
    /* The site is first, so that other outputs can be put in its directory. */
    return (!job->site.directory || write_site(run)) &&
           (!job->tracefile.path || tracefile_write(&run->rt, &job->tracefile, run->coverage)) &&
           run_write_reports(run) && !diag_stopped(run->rt.diag) &&
           staging_publish(run->rt.staging);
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

bool run_begin(struct run *run, const struct job *job)
{
    *run = (struct run){
        .job = job,
        .rt = {
            .diag = job->diag,
            .staging = staging_new(job->diag),
            .progress = job->quiet ? NULL : progress_new(),
            .threads = job->threads ? MIN(job->threads, MOST_THREADS) : usable_cpus(),
        },
        .selection = selection_new(&job->selection, job->diag),
        .sources = sources_new(&job->sources, job->diag),
    };
    return !diag_stopped(job->diag) && read_timestamp(run);
}

void run_end(struct run *run)
{
    progress_free(run->rt.progress);
    staging_free(run->rt.staging);
    changes_free(run->changes);
    strings_free(&run->inputs);
    sources_free(run->sources);
    selection_free(run->selection);
}

static bool run_stages(struct run *run)
{
    const struct job *job = run->job;

    if (job->zero_counters)
        return narrate(run, job->narrator.found) &&
               capture_zero_counters(&run->rt, &job->capture) &&
               narrate(run, job->narrator.finished);
    return read_coverage(run) && transform(run) && narrate(run, job->narrator.loaded) &&
           write_outputs(run) && narrate(run, job->narrator.finished) && run_passes_gates(run);
}

bool job_run(const struct job *job, struct coverage **model)
{
    struct run run;
    bool passed = run_begin(&run, job) && run_stages(&run) && !diag_failed(job->diag);

    run_end(&run);
    *model = run.coverage;
    return passed;
}
