#include "per_object.h"

#include "console.h"
#include "covfold/base/staging.h"

static void write_beside(void *context, const char *file, struct coverage *coverage)
{
    const struct run *run = context;
    const struct job *job = run->job;
    const struct runtime alone = { .diag = job->diag, .staging = run->rt.staging, .threads = 1 };
    char *path = xformat("%s.info", file);
    struct tracefile_options output = job->tracefile;

    output.path = path;

    if (!coverage_finish(coverage, &alone) ||
        !filters_apply(&alone, &job->filters, run->sources, coverage) ||
        !tracefile_write(&alone, &output, coverage))
        diag_stop(job->diag);
    free(path);
}

static bool capture_and_publish(struct run *run)
{
    const struct job *job = run->job;
    struct intake intake = job->intake;

    intake.admit = selection_admit;
    intake.admit_context = run->selection;
    capture_narrator().found(run);
    if (!capture_read_each(&run->rt, &job->capture, &intake, write_beside, run) ||
        !staging_publish(run->rt.staging))
        return false;
    say(job, "Finished .info-file creation");
    return true;
}

bool write_tracefile_per_object(struct job *job)
{
    struct run run;

    /* One object rarely has a match for every pattern. */
    job->policy.ignored[FAULT_UNUSED] = 2;
    if (!job->filters.no_markers)
        job->filters.on[FILTER_REGION] = job->filters.on[FILTER_BRANCH_REGION] = true;

    bool written = run_begin(&run, job) && capture_and_publish(&run);

    run_end(&run);
    return written;
}
