#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "covfold/base/staging.h"
#include "covfold/base/stream.h"

enum { MAX_LOG = 1 << 20 };

static void require_memory(int error)
{
    if (error)
        out_of_memory();
}

/* The log is opened before the directory changes, since its path may be relative. */
static void plan_descriptors(posix_spawn_file_actions_t *actions, const char *log, int output,
                             const char *directory)
{
    require_memory(posix_spawn_file_actions_init(actions));
    if (output >= 0)
        require_memory(posix_spawn_file_actions_adddup2(actions, output, STDOUT_FILENO));
    require_memory(
        posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0));
    require_memory(posix_spawn_file_actions_addopen(actions, STDERR_FILENO, log,
                                                    O_WRONLY | O_CREAT | O_TRUNC, 0600));
    require_memory(posix_spawn_file_actions_addchdir_np(actions, directory));
}

/* gcov's complaints are known by their English words. The caller frees the array alone. */
static char **environment_in_c_locale(void)
{
    static char setting[] = "LC_ALL=C";
    VEC(char *) variables = { 0 };

    for (char **variable = environ; *variable; variable++)
        if (!span_starts_with(span_of(*variable), SPAN("LC_ALL=")))
            VEC_PUSH(variables, *variable);
    VEC_PUSH(variables, setting);
    VEC_PUSH(variables, NULL);
    return variables.items;
}

/* Returns 0 or an errno value. */
static int spawn(struct gcov_process *process, struct staging *staging, char *const argv[],
                 const char *directory, enum gcov_output output)
{
    posix_spawn_file_actions_t actions;
    int ends[2] = { -1, -1 }, error;
    char **environment;

    if (output == OUTPUT_PIPED && pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    plan_descriptors(&actions, process->log, ends[1], directory);
    if (output == OUTPUT_LOGGED)
        require_memory(posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO));
    if (output == OUTPUT_DROPPED)
        require_memory(
            posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0));
    environment = environment_in_c_locale();
    error = staging_spawn(staging, &process->id, &actions, argv, environment);
    free(environment);
    posix_spawn_file_actions_destroy(&actions);

    process->output = ends[0];
    if (output == OUTPUT_PIPED) {
        close(ends[1]);
        if (error)
            close(ends[0]);
    }
    return error;
}

bool gcov_process_start(struct gcov_process *process, const struct runtime *rt,
                        const struct gcov_tool *tool, const struct strings *arguments,
                        const char *directory, enum gcov_output output)
{
    char **argv = xcalloc(tool->command.count + arguments->count + 1, sizeof *argv);
    int error;

    memcpy(argv, tool->command.items, tool->command.count * sizeof *argv);
    memcpy(argv + tool->command.count, arguments->items, arguments->count * sizeof *argv);
    process->log = xformat("%s/log", directory);
    error = spawn(process, rt->staging, argv, directory, output);
    free(argv);
    if (!error)
        return true;
    free(process->log);
    diag_fail(rt->diag, NOWHERE, "cannot run %s: %s", tool->name,
              error == ENOEXEC ? "it is not a program, nor a script that starts with #!"
                               : strerror(error));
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
