/* llvm_inference.h - works out what a program tells and llvm-cov's JSON does not: which conditions
 * are constants, and before LLVM 21, which use of a macro a decision is in. */
#pragma once

#include "llvm_records.h"

#define UNKNOWN_FILE UINT32_MAX

/* The text of a source, read when it is first needed. Set `path`, as the export has it. */
struct source_lines {
    struct span path;
    struct buffer text;
    VEC(struct span) all; /* none if it cannot be read */
    bool is_read;
};

void source_lines_free(struct source_lines *lines);

/* Sets the `arms` of a branch, whose text is in `lines`. */
void infer_liveness(struct input *input, struct llvm_region *branch, struct source_lines *lines);

/* Finds the files and the constant conditions of a function's decisions. Its branches must have
 * their liveness. */
void infer_decisions(struct decision_list *decisions, const region_list *regions);
