/* process.h - runs other programs, never by way of a shell. Safe on any thread.
 * An interrupted run kills them (see staging.h). */
#pragma once

#include <sys/types.h>

#include "covfold/base/buffer.h"
#include "covfold/base/runtime.h"

struct launch {
    char *const *argv;     /* ends with NULL; a program without a '/' is looked for in $PATH */
    const char *directory; /* where it runs; NULL for here */
    /* Changes to its environment: "NAME=VALUE" sets, and "NAME" unsets. NULL, or ends with NULL. */
    const char *const *settings;
    bool is_in_foreground; /* it may read the terminal, and gets the signals of its keys */
};

/* The file that would run, from $PATH if the name has no '/', or NULL. The caller frees it. */
char *program_find(const char *name);
bool is_program(const char *name);

enum { STANDARD_CHANNELS = 3 };

/* `channels` become the program's standard descriptors; -1 stands for /dev/null.
 * Returns NULL, after which staging_wait() must follow; or why the program cannot be run. */
const char *process_start(const struct runtime *rt, const struct launch *launch,
                          const int channels[STANDARD_CHANNELS], pid_t *child);

/* All that a program had to say. All zeros is an empty one, and one may be used again. */
struct reply {
    struct buffer output, errors;
    const char *unstarted; /* why it could not be run, or NULL */
    int signal;            /* that ended it, or 0 */
    int status;            /* that it exited with, or -1 */
};

/* Waits for a program that was started, and notes how it ended. Returns whether with status 0. */
bool process_wait(const struct runtime *rt, pid_t child, struct reply *reply);
/* Sends `request` to its standard input and waits for its end. Returns whether it exited with
 * status 0. */
bool process_run(const struct runtime *rt, const struct launch *launch, struct span request,
                 struct reply *reply);
/* What went wrong, to follow the program's name: "exited with status 2: no such file". The caller
 * frees it. */
char *reply_failure(const struct reply *reply);
void reply_free(struct reply *reply);
