/* line_counts.h - turns the graphs of an object's functions into lines, branches and conditions.
 *
 *   LINES       a block, then runs: 0, a source, its line numbers; then 0 and an empty string
 *   CONDITIONS  for each expression its block, and how many conditions it has
 *
 * For GCC a block belongs to the highest line of each of its runs, and for Clang to every line. A
 * line's count is the flow through its blocks (line_flow.h); if it has none, it is the sum of the
 * blocks that mention it. Its branches are numbered through all the functions that it is inlined
 * in. But each of GCC's functions that start on one line numbers its own lines from 0. */
#pragma once

#include "line_flow.h"

/* All zeros is ready for line_counts_start(). */
struct line_counts {
    const struct record_rules *rules;
    struct notes *notes;
    struct object_records *records;

    VEC(struct tally) tallies;
    VEC(uint32_t) slots;            /* a hash table of the tallies: an index, plus 1 */
    VEC(uint32_t) touched;          /* the tallies that the current function has added to */
    VEC(struct block_start) starts; /* by block, of the current function */
    VEC(struct claim) claims;
    VEC(struct expression) expressions; /* by block, or empty */
    VEC(struct placed_expression) placed;
    struct waiting_branches {
        struct waiting_branch *items;
        size_t count, capacity;
    } shared_branches, own_branches;
    struct line_flow flow;
};

/* Begins an object. The three are borrowed until line_counts_finish(). */
void line_counts_start(struct line_counts *counts, const struct record_rules *rules,
                       struct notes *notes, struct object_records *records);
/* `graph` is that of `function`, whose name the records borrow. */
enum graph_state line_counts_add(struct line_counts *counts, const struct noted_function *function,
                                 const struct graph *graph);
void line_counts_finish(struct line_counts *counts);
void line_counts_free(struct line_counts *counts);
