/* geninfo.c - the stand-in for geninfo. */
#include "console.h"
#include "drop_in.h"
#include "settings.h"

static bool translate(struct invocation *invocation)
{
    struct job *job = invocation->job;

    if (!invocation_configure(invocation, READER_CAPTURES))
        return false;
    if (job->operands.count == 0)
        return diag_fail(job->diag, NOWHERE, "no directory given; see geninfo --help");
    expand_globs(&job->operands);
    strings_move(&job->capture.directories, &job->operands);
    if (!job_output(job, &lcov_output)) {
        job->task = TASK_EACH_OBJECT;
        /* One object rarely has a match for every pattern. */
        job->policy.ignored[FAULT_UNUSED] = IGNORE_TO_SILENCE;
        if (job->gates.fail_under[METRIC_LINES] + job->gates.fail_under[METRIC_BRANCHES] > 0 ||
            callback_is_set(&job->criteria.script))
            diag_warn(job->diag, FAULT_USAGE, NOWHERE,
                      "thresholds and criteria check nothing without --output-filename, as there "
                      "is no total");
    }
    if (job->acts_as_1_16)
        memset(job->gates.fail_under, 0, sizeof job->gates.fail_under);
    job->narrator = capture_narrator();
    return true;
}

enum request geninfo_front_end(struct job *job, int argc, char **argv)
{
    job->paths.as_lcov = true;
    return drop_in_run(&geninfo_syntax, translate, job, argc, argv);
}
