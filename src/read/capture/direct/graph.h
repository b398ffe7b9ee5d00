/* graph.h - the basic blocks of one function, the arcs between them, and how often each ran.
 *
 *   BLOCKS  their number; in the format of GCC 4.8, a word for each
 *   ARCS    a block, then for each arc from it the target and flags
 *
 * The arcs of a spanning tree have no counter: what enters a block leaves it, and so they follow
 * from the others. Counts wrap around, and are negative if their top bit is set. */
#pragma once

#include "notes.h"

enum { ENTRY_BLOCK, EXIT_BLOCK };

enum arc_flag {
    ARC_ON_TREE = 1,
    /* To the exit from a call that may not return, or from the entry to a jump's end. */
    ARC_FAKE = 2,
    ARC_FALLTHROUGH = 4,
    ARC_THROWS = 8, /* derived */
};

struct arc {
    uint64_t count;
    uint32_t from, to, flags;
};

enum reach { REACHED_BY_THROW, REACHED_BY_JUMP, REACHED_NORMALLY };

struct block {
    uint64_t entered, left;
    uint32_t first_arc, end_arc;     /* those from it, in the order that numbers its branches */
    uint32_t real_arcs;              /* those that are not fake */
    uint32_t unsolved, unsolved_xor; /* its tree arcs: how many, and the xor of their indices */
    enum reach reach;
};

/* All zeros is ready for graph_read(), and so is a used one. */
struct graph {
    VEC(struct block) blocks;
    VEC(struct arc) arcs;
    struct cursor rest; /* the records after the arcs */
    bool unbalanced;    /* no run of the function could give these counts */
    VEC(uint32_t) stack;
};

enum graph_state { GRAPH_SOUND, GRAPH_MALFORMED, GRAPH_OTHER_COUNTERS };

enum graph_state graph_read(struct graph *graph, const struct notes *notes,
                            const struct noted_function *function);
/* GCC marks no end of the notes, and gives some blocks no lines. Tells whether the last function
 * lacks lines where no compiler leaves them out. */
bool graph_lacks_lines(const struct graph *graph);
void graph_free(struct graph *graph);

static inline bool is_negative(uint64_t count)
{
    return count > INT64_MAX;
}
