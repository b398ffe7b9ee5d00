/* Picks the front end, runs its job, and chooses the exit status. */
#include <errno.h>
#include <libxml/parser.h>

#include "covfold/base/path.h"
#include "covfold/cli/commands.h"
#include "covfold/cli/messages.h"
#include "covfold/cli/run.h"

enum { STATUS_DONE, STATUS_FAILED, STATUS_WRONG_USAGE };

/* What was printed is a result too, so failing to print it fails the run. */
static bool flush_console(struct diag *diag)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    if (errno != EPIPE)
        diag_fail(diag, NOWHERE, "cannot write to standard output: %s", strerror(errno));
    return false;
}

int main(int argc, char **argv)
{
    if (argc < 1)
        return STATUS_WRONG_USAGE;
    const char *name = path_base_name(span_of(argv[0])).data;
    if (!drop_in_front_end(name) && argc > 1 && drop_in_front_end(argv[1])) {
        name = *++argv;
        argc--;
    }
    front_end_fn *drop_in = drop_in_front_end(name);
    struct job job;
    struct coverage *model = NULL;
    int status = STATUS_DONE;

    xmlInitParser(); /* before there are threads */
    job_init(&job, drop_in ? name : "covfold");
    enum request request = (drop_in ? drop_in : own_front_end)(&job, argc, argv);
    if (request == REQUEST_WRONG)
        status = drop_in ? STATUS_FAILED : STATUS_WRONG_USAGE;
    else if (request == REQUEST_JOB ? !run_job(&job, &model) : diag_failed(job.diag))
        status = STATUS_FAILED;
    if (!flush_console(job.diag) && status == STATUS_DONE)
        status = STATUS_FAILED;
    if (!message_log_write(&job) && status == STATUS_DONE)
        status = STATUS_FAILED;
    job_free(&job);
    exit(status); /* The system takes `model` back faster than it could be freed piece by piece. */
}
