/* line_flow.h - how often a line ran: as often as control came to its blocks from elsewhere, plus
 * the rounds of the loops that lie wholly on it. */
#pragma once

#include "graph.h"

/* All zeros is ready for use. */
struct line_flow {
    VEC(uint32_t) blocks; /* the line's, in order; one that is listed twice counts twice */

    /* The module's own. */
    VEC(struct flow_node) nodes; /* by block */
    VEC(uint64_t) unspent;       /* by arc: what no loop has accounted for yet */
    VEC(uint32_t) path;          /* of arcs */
    uint64_t line, search;       /* serial numbers, which spare clearing the nodes */
};

/* Takes time that is at most quadratic in the number of the line's arcs. */
uint64_t line_flow_count(struct line_flow *flow, const struct graph *graph, bool by_clang);
void line_flow_free(struct line_flow *flow);
