/* process.h - starts gcov, without a shell, and waits for it. */
#pragma once

#include <sys/types.h>

#include "covfold/base/buffer.h"
#include "tool.h"

struct gcov_process {
    pid_t id;
    int output; /* a pipe, which the caller closes; or -1 */
    char *log;
};

enum gcov_output { OUTPUT_PIPED, OUTPUT_LOGGED, OUTPUT_DROPPED };

/* Starts the command and `arguments` in `directory`, where standard error is logged. Reports a
 * failure. gcov_process_wait() must follow a success. */
MUST_CHECK bool gcov_process_start(struct gcov_process *process, const struct runtime *rt,
                                   const struct gcov_tool *tool, const struct strings *arguments,
                                   const char *directory, enum gcov_output output);
/* Replaces `log` by the start of the log, and returns the status as waitpid() gives it. */
int gcov_process_wait(struct gcov_process *process, const struct runtime *rt, struct buffer *log);
