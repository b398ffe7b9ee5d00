#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "covfold/base/process.h"
#include "covfold/base/staging.h"
#include "covfold/base/stream.h"

enum { MAX_LOG = 1 << 20 };

/* Returns NULL, or why it cannot be run. */
static const char *spawn(struct gcov_process *process, const struct runtime *rt, char *const argv[],
                         const char *directory, enum gcov_output output)
{
    /* gcov's complaints are known by their English words. */
    static const char *const settings[] = { "LC_ALL=C", NULL };
    int log = open(process->log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    int ends[2] = { -1, -1 };
    const char *failure;

    if (log < 0)
        return strerror(errno);
    if (output == OUTPUT_PIPED && pipe2(ends, O_CLOEXEC) != 0)
        failure = strerror(errno);
    else
        failure = process_start(
            rt, &(struct launch){ argv, directory, settings },
            (struct channels){ -1, output == OUTPUT_LOGGED ? log : ends[1], log }, &process->id);
    close(log);
    process->output = ends[0];
    if (ends[0] >= 0) {
        close(ends[1]);
        if (failure)
            close(ends[0]);
    }
    return failure;
}

bool gcov_process_start(struct gcov_process *process, const struct runtime *rt,
                        const struct gcov_tool *tool, const struct strings *arguments,
                        const char *directory, enum gcov_output output)
{
    char **argv = xcalloc(tool->command.count + arguments->count + 1, sizeof *argv);
    const char *failure;

    memcpy(argv, tool->command.items, tool->command.count * sizeof *argv);
    memcpy(argv + tool->command.count, arguments->items, arguments->count * sizeof *argv);
    process->log = xformat("%s/log", directory);
    failure = spawn(process, rt, argv, directory, output);
    free(argv);
    if (!failure)
        return true;
    free(process->log);
    diag_fail(rt->diag, NOWHERE, "cannot run %s: %s", tool->name, failure);
    return false;
}

int gcov_process_wait(struct gcov_process *process, const struct runtime *rt, struct buffer *log)
{
    int status = staging_wait(rt->staging, process->id);
    struct stream *stream = stream_open(process->log);

    log->size = 0;
    if (stream)
        log->size = stream_read(stream, buffer_room(log, MAX_LOG), MAX_LOG);
    stream_close(stream);
    free(process->log);
    return status;
}
