/* tool.h - the gcov program: where it is, what it can do, and how it is started. */
#pragma once

#include <sys/types.h>

#include "covfold/base/buffer.h"
#include "covfold/base/runtime.h"
#include "object.h"

enum gcov_format { GCOV_JSON, GCOV_INTERMEDIATE, GCOV_ANNOTATED };

struct gcov_tool {
    char *name;             /* as the user gave it, for messages */
    struct strings command; /* all but the files */
    enum gcov_format format;
    bool is_llvm;
};

/* Finds the program that `words` name (none: gcov), and picks the options that give what `rules`
 * want. Writes in `directory`. Reports a failure. gcov_tool_free() must follow either way. */
MUST_CHECK bool gcov_tool_probe(struct gcov_tool *tool, const struct runtime *rt,
                                const struct strings *words, const struct record_rules *rules,
                                const char *directory);
void gcov_tool_free(struct gcov_tool *tool);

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
