/* discovery.h - finds the objects of a capture. */
#pragma once

#include "covfold/read/capture.h"
#include "object.h"
#include "llvm/llvm.h"

/* Fills `objects`, largest first and each once, however many paths lead to it. Reports counters
 * without notes, and leaves them out. No output may replace their files. Only covfold's own
 * commands find `llvm` files. Returns whether the run goes on. */
MUST_CHECK bool objects_find(const struct runtime *rt, const struct capture_options *options,
                             struct objects *objects, struct llvm_files *llvm);

/* Appends the .gcda and .profraw files of every operand. Returns whether the run goes on. */
MUST_CHECK bool counter_files_find(struct diag *diag, const struct capture_options *options,
                                   struct strings *files);
