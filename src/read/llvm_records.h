/* llvm_records.h - turns the regions of LLVM's source-based coverage into records, whether they
 * come from llvm-cov's JSON or from a program. */
#pragma once

#include "input.h"

/* With LLVM's numbers. */
enum region_kind {
    REGION_CODE,
    REGION_EXPANSION, /* the use of a macro */
    REGION_SKIPPED,   /* comments, and what an #if left out */
    REGION_GAP,       /* between statements; it counts only for lines that have nothing else */
    REGION_BRANCH,
    REGION_DECISION,  /* of MC/DC */
    REGION_CONDITION, /* a branch within a decision */
};

/* A `file` is an index into a function's list: 0 is its own text, and each use of a macro has
 * another. */
struct llvm_region {
    position start, end;
    uint64_t count, false_count;
    uint32_t file, expanded_file;
    enum region_kind kind;
};

typedef VEC(struct llvm_region) region_list;

/* From `start` to the next segment, a file's text has one count, or none. */
struct segment {
    position start;
    uint64_t count;
    bool has_count, begins_region, is_gap;
};

typedef VEC(struct segment) segment_list;

/* The segments are all of one file's, in order. */
void llvm_add_lines(struct input *input, struct draft *draft, const segment_list *segments,
                    bool is_since_18);

/* Adds a function, under a name of `draft`, with its branches and regions. */
void llvm_add_function(struct input *input, struct draft *draft, struct function function,
                       const region_list *regions);

/* `is_shown` tells of each condition whether a pair of tests shows its effect. */
void llvm_add_decision(struct draft *draft, struct stretch text, const bool *is_shown,
                       size_t count);

/* Call it once a file has all its records. */
void llvm_finish(struct draft *draft);
