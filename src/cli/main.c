/* Picks the front end, runs its job, and chooses the exit status. */
#include <errno.h>
#include <libxml/parser.h>

#include "compat/drop_in.h"
#include "covfold/base/path.h"
#include "covfold/cli/commands.h"
#include "covfold/cli/messages.h"
#include "covfold/cli/run.h"
#include "covfold/cli/test_run.h"

enum { STATUS_DONE, STATUS_FAILED, STATUS_WRONG_USAGE };

static const struct {
    const char *name;
    front_end_fn *read;
} front_ends[] = {
    [FRONT_END_OWN] = { "covfold", own_front_end },
    [FRONT_END_LCOV] = { "lcov", lcov_front_end },
    [FRONT_END_GENINFO] = { "geninfo", geninfo_front_end },
    [FRONT_END_GENHTML] = { "genhtml", genhtml_front_end },
    [FRONT_END_GENDESC] = { "gendesc", gendesc_front_end },
    [FRONT_END_LCOV_COBERTURA] = { "lcov_cobertura", lcov_cobertura_front_end },
};

static enum front_end front_end_called(const char *name)
{
    for (enum front_end front_end = 0; front_end < COUNT_OF(front_ends); front_end++)
        if (strcmp(name, front_ends[front_end].name) == 0)
            return front_end;
    return FRONT_END_OWN;
}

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
    enum front_end front_end = front_end_called(path_base_name(span_of(argv[0])).data);
    if (front_end == FRONT_END_OWN && argc > 1 && front_end_called(argv[1]) != FRONT_END_OWN) {
        front_end = front_end_called(*++argv);
        argc--;
    }
    struct job job;
    struct coverage *model = NULL;
    int status = STATUS_DONE;

    xmlInitParser(); /* before there are threads */
    job_init(&job, front_end, front_ends[front_end].name);
    enum request request = front_ends[front_end].read(&job, argc, argv);
    if (request == REQUEST_WRONG)
        status = front_end == FRONT_END_OWN ? STATUS_WRONG_USAGE : STATUS_FAILED;
    else if (request == REQUEST_JOB && job.test_run.output)
        status = run_tests(&job);
    else if (request == REQUEST_JOB ? !run_job(&job, &model) : diag_failed(job.diag))
        status = STATUS_FAILED;
    if (!flush_console(job.diag) && status == STATUS_DONE)
        status = STATUS_FAILED;
    if (!message_log_write(&job) && status == STATUS_DONE)
        status = STATUS_FAILED;
    job_free(&job);
    exit(status); /* The system takes `model` back faster than it could be freed piece by piece. */
}
