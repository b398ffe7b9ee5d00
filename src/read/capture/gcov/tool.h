/* tool.h - the gcov program: where it is, and what it can do. */
#pragma once

#include "covfold/base/process.h"
#include "formats.h"

struct gcov_tool {
    const char *name;       /* as the user gave it, for messages */
    struct strings command; /* all but the files */
    enum gcov_format format;
    bool is_llvm;
};

/* Finds the program that `words` name (none: gcov), and picks the options that give what `rules`
 * want. Runs it in `directory`. Reports a failure. The caller frees `command` either way. */
MUST_CHECK bool gcov_tool_probe(struct gcov_tool *tool, const struct runtime *rt,
                                const struct strings *words, const struct record_rules *rules,
                                const char *directory);

#define GCOV_UNSTARTED "cannot run %s: %s"

/* The command and then `arguments`, in `directory`. It borrows them; the caller frees `argv`. */
struct launch gcov_tool_launch(const struct gcov_tool *tool, const struct strings *arguments,
                               const char *directory);
