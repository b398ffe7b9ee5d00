/* inputs.h - finds the inputs that a command line names, and reads them on all threads. */
#pragma once

#include "covfold/project/project.h"

/* Appends to `inputs` the files that `operands` stand for: each is a file, "-", a directory to
 * search, or "@LIST". In directories, `pattern` (NULL for the usual names) picks the files.
 * Returns whether the run goes on. */
MUST_CHECK bool inputs_find(struct diag *diag, const struct strings *operands, const char *pattern,
                            struct strings *inputs);

/* The bytes that the files take on disk. Anything else, such as a pipe, counts as `unknown`. */
uint64_t inputs_size(const struct strings *inputs, uint64_t unknown);

/* The name of the format, if `path` is a regular file that covfold reads; otherwise NULL. */
const char *inputs_format_of_file(const char *path);

/* Adds inputs of any format, plain or gzipped. Returns whether the run goes on. */
MUST_CHECK bool inputs_read(const struct runtime *rt, struct project *project,
                            const struct strings *inputs, struct coverage *coverage);
