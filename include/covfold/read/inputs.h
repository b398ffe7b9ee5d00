/* inputs.h - finds the inputs that a command line names, and reads them on all threads. */
#pragma once

#include "covfold/project/project.h"

/* How directories are searched. */
struct input_search {
    const char *pattern;        /* picks the files; NULL for the usual names */
    struct strings passed_over; /* files, and directories below the one that is searched */
    bool finds_once;            /* a file that another operand names or leads to is left to that */
};

/* Appends the operands to `names`, with what an "@LIST" names in its place. Returns whether the run
 * goes on, as does the next. */
MUST_CHECK bool inputs_expand_lists(struct diag *diag, const struct strings *operands,
                                    struct strings *names);
/* Appends the files that `names` stand for: each is a file, "-", or a directory to search. */
MUST_CHECK bool inputs_find(struct diag *diag, const struct strings *names,
                            const struct input_search *how, struct strings *inputs);

/* The bytes that the files take on disk. Anything else, such as a pipe, counts as `unknown`. */
uint64_t inputs_size(const struct strings *inputs, uint64_t unknown);

/* The name of the format, if `path` is a regular file that covfold reads; otherwise NULL. */
const char *inputs_format_of_file(const char *path);

/* Adds inputs of any format, plain or gzipped. Returns whether the run goes on. */
MUST_CHECK bool inputs_read(const struct runtime *rt, struct project *project,
                            const struct sources *sources, const struct strings *inputs,
                            struct coverage *coverage);
