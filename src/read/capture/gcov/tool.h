/* tool.h - the gcov program: where it is, and what it can do. */
#pragma once

#include "../object.h"
#include "covfold/base/runtime.h"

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
