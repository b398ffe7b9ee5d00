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

static inline bool region_is_branch(enum region_kind kind)
{
    return kind == REGION_BRANCH || kind == REGION_CONDITION;
}

/* Whether an arm of a branch can be taken. A program tells; llvm-cov's JSON only hints. */
enum liveness { ARM_DEAD, ARM_SUSPECT, ARM_UNTOLD, ARM_LIVE };

/* A `file` is an index into a function's list: 0 is its own text, and each use of a macro has
 * another. */
struct llvm_region {
    position start, end;
    uint64_t count, false_count;
    uint32_t file, expanded_file;
    enum region_kind kind;
    uint8_t arms[2]; /* of a branch: the liveness of its true and its false arm */
};

typedef VEC(struct llvm_region) region_list;

/* What is known of one file of a function. */
struct macro_use {
    const struct llvm_region *direct;    /* the expansion that it is */
    const struct llvm_region *outermost; /* the one in file 0 that it is in; may be NULL */
    uint64_t largest_count;              /* of an outermost one: of all the code within it */
};

enum { DEEPEST_MACRO = 256 };

/* For each file of a function, of which there is one more than regions at most; or NULL if it uses
 * no macro. The caller frees the array. */
struct macro_use *llvm_macro_uses(const region_list *regions);

/* A condition is shown if a pair of tests shows its effect. */
enum verdict_of_condition { CONDITION_MISSED, CONDITION_SHOWN, CONDITION_CONSTANT };

struct llvm_decision {
    struct stretch text;
    uint32_t file;
    size_t first, size; /* in `conditions` */
    size_t order;       /* among those with one text, as in a pack's expansion */
};

/* Those of one function, for MC/DC. */
struct decision_list {
    VEC(struct llvm_decision) all;
    VEC(uint8_t) conditions;
};

static inline void decision_list_free(struct decision_list *decisions)
{
    free(decisions->all.items);
    free(decisions->conditions.items);
}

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

/* Adds a function, under a name of `draft`, with its branches, decisions and regions. */
void llvm_add_function(struct input *input, struct draft *draft, struct function function,
                       const region_list *regions, const struct decision_list *decisions);

/* Adds decisions whose function is not known. They must all be of file 0. */
void llvm_add_decisions(struct draft *draft, const struct decision_list *decisions);

/* How many arms of a file's branches cannot be taken. */
struct dead_arms {
    size_t most;
    bool is_exact;
};

/* Call it once a file has all its records. It leaves out the dead arms, and returns how many of
 * `most` it has not found. */
size_t llvm_finish(struct draft *draft, struct dead_arms dead);
