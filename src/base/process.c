#include "covfold/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "covfold/base/files.h"
#include "covfold/base/staging.h"

extern char **environ; /* NOLINT: the system's, which macOS declares in no header */

enum { READ_AT_ONCE = 1 << 16, LONGEST_COMPLAINT = 400 };

static bool is_executable(const char *path)
{
    return access(path, X_OK) == 0 && !is_directory(path);
}

char *program_find(const char *name)
{
    const char *variable = getenv("PATH");
    struct span rest = span_of(variable ? variable : "/usr/bin:/bin"), directory;

    if (strchr(name, '/'))
        return is_executable(name) ? xstrdup(name) : NULL;
    while (span_take_field(&rest, ':', &directory)) {
        char *path = xformat("%.*s%s%s", SPAN_ARG(directory), directory.size ? "/" : "", name);

        if (is_executable(path))
            return path;
        free(path);
    }
    return NULL;
}

bool is_program(const char *name)
{
    char *found = program_find(name);
    bool is_found = found;

    free(found);
    return is_found;
}

static void require_memory(int error)
{
    if (error)
        out_of_memory();
}

static bool is_changed(const char *variable, const char *const *settings)
{
    size_t size = strcspn(variable, "=");

    for (; settings && *settings; settings++)
        if (strcspn(*settings, "=") == size && strncmp(*settings, variable, size) == 0)
            return true;
    return false;
}

/* The caller frees the array alone. */
static char **environment_with(const char *const *settings)
{
    VEC(char *) variables = { 0 };

    for (char **variable = environ; *variable; variable++)
        if (!is_changed(*variable, settings))
            VEC_PUSH(variables, *variable);
    for (; settings && *settings; settings++)
        if (strchr(*settings, '='))
            VEC_PUSH(variables, (char *)*settings);
    VEC_PUSH(variables, NULL);
    return variables.items;
}

const char *process_start(const struct runtime *rt, const struct launch *launch,
                          const int channels[STANDARD_CHANNELS], pid_t *child)
{
    char **environment = environment_with(launch->settings);
    posix_spawn_file_actions_t actions;

    require_memory(posix_spawn_file_actions_init(&actions));
    for (int i = 0; i < STANDARD_CHANNELS; i++)
        require_memory(channels[i] >= 0
                           ? posix_spawn_file_actions_adddup2(&actions, channels[i], i)
                           : posix_spawn_file_actions_addopen(&actions, i, "/dev/null", O_RDWR, 0));
    if (launch->directory)
        require_memory(posix_spawn_file_actions_addchdir_np(&actions, launch->directory));
    int error = staging_spawn(rt->staging, child, &actions, launch->argv, environment,
                              launch->is_in_foreground);

    posix_spawn_file_actions_destroy(&actions);
    free(environment);
    if (error == ENOEXEC)
        return "it is not a program, nor a script that starts with #!";
    return error ? strerror(error) : NULL;
}

static void hang_up(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static void feed(int *descriptor, struct span *request)
{
    ssize_t sent = write(*descriptor, request->data, request->size);

    if (sent > 0)
        *request = span_after(*request, (size_t)sent);
    if (request->size == 0 || (sent < 0 && errno != EAGAIN && errno != EINTR))
        hang_up(descriptor);
}

static void drain(int *descriptor, struct buffer *into)
{
    ssize_t got = read(*descriptor, buffer_room(into, READ_AT_ONCE), READ_AT_ONCE);

    if (got > 0)
        into->size += (size_t)got;
    else if (got == 0 || errno != EINTR)
        hang_up(descriptor);
}

/* Serves all three pipes at once, since the program may block on any of them. */
static void converse(struct pollfd ours[STANDARD_CHANNELS], struct span request,
                     struct reply *reply)
{
    while (ours[0].fd >= 0 || ours[1].fd >= 0 || ours[2].fd >= 0) {
        if (poll(ours, STANDARD_CHANNELS, -1) < 0) {
            require_memory(errno != EINTR);
            continue;
        }
        if (ours[0].revents)
            feed(&ours[0].fd, &request);
        if (ours[1].revents)
            drain(&ours[1].fd, &reply->output);
        if (ours[2].revents)
            drain(&ours[2].fd, &reply->errors);
    }
}

/* Returns false with errno set. */
static bool open_pipe(const struct runtime *rt, bool we_write, struct pollfd *ours, int *theirs)
{
    int ends[2];

    if (!staging_pipe(rt->staging, ends))
        return false;
    *ours = (struct pollfd){ .fd = ends[we_write], .events = we_write ? POLLOUT : POLLIN };
    *theirs = ends[!we_write];
    return !we_write || fcntl(ours->fd, F_SETFL, O_NONBLOCK) == 0;
}

bool process_wait(const struct runtime *rt, pid_t child, struct reply *reply)
{
    int status = staging_wait(rt->staging, child);

    reply->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    reply->status = WIFSIGNALED(status) ? -1 : WEXITSTATUS(status);
    return reply->status == 0;
}

bool process_run(const struct runtime *rt, const struct launch *launch, struct span request,
                 struct reply *reply)
{
    struct pollfd ours[STANDARD_CHANNELS] = { { .fd = -1 }, { .fd = -1 }, { .fd = -1 } };
    int theirs[STANDARD_CHANNELS] = { -1, -1, -1 };
    pid_t child = 0;
    bool piped = (request.size == 0 || open_pipe(rt, true, &ours[0], &theirs[0])) &&
                 open_pipe(rt, false, &ours[1], &theirs[1]) &&
                 open_pipe(rt, false, &ours[2], &theirs[2]);

    *reply = (struct reply){ reply->output, reply->errors, .status = -1 };
    reply->output.size = reply->errors.size = 0;
    reply->unstarted = piped ? process_start(rt, launch, theirs, &child) : strerror(errno);
    for (int i = 0; i < STANDARD_CHANNELS; i++)
        hang_up(&theirs[i]);
    converse(ours, request, reply);
    if (reply->unstarted)
        return false;

    return process_wait(rt, child, reply);
}

char *reply_failure(const struct reply *reply)
{
    struct span rest = span_trim(buffer_span(&reply->errors)), complaint = SPAN("");

    if (reply->unstarted)
        return xformat("cannot be run: %s", reply->unstarted);
    span_take_line(&rest, &complaint);
    /* Python names the cause last. */
    if (span_starts_with(complaint, SPAN("Traceback")))
        while (rest.size > 0)
            span_take_line(&rest, &complaint);
    complaint.size = MIN(complaint.size, LONGEST_COMPLAINT);
    return xformat("%s %d%s%.*s", reply->signal ? "was ended by signal" : "exited with status",
                   reply->signal ? reply->signal : reply->status, complaint.size ? ": " : "",
                   SPAN_ARG(complaint));
}

void reply_free(struct reply *reply)
{
    buffer_free(&reply->output);
    buffer_free(&reply->errors);
}
