/* line_flow.c - loops are found by a depth-first search, and each takes its rounds off its arcs,
 * which spends at least one of them. Where loops share arcs the sum depends on their order. gcov
 * takes the loops through the lowest block first; llvm-cov takes the first that closes. */
#include "line_flow.h"

struct flow_node {
    uint64_t line, search; /* the last that it was part of */
    uint32_t listed;       /* how many times */
    uint32_t next_arc;
    bool on_path, heads_loop;
};

void line_flow_free(struct line_flow *flow)
{
    free(flow->blocks.items);
    free(flow->nodes.items);
    free(flow->unspent.items);
    free(flow->path.items);
}

/* The path ends with a loop that starts at `head`. Returns its rounds. */
static uint64_t spend_loop(struct line_flow *flow, const struct graph *graph, uint32_t head)
{
    uint64_t rounds = UINT64_MAX;
    size_t first = flow->path.count;

    do {
        first--;
        rounds = MIN(rounds, flow->unspent.items[flow->path.items[first]]);
    } while (graph->arcs.items[flow->path.items[first]].from != head);
    for (size_t i = first; i < flow->path.count; i++)
        flow->unspent.items[flow->path.items[i]] -= rounds;
    return rounds;
}

static void visit(struct line_flow *flow, const struct graph *graph, uint32_t block)
{
    struct flow_node *node = &flow->nodes.items[block];

    node->search = flow->search;
    node->next_arc = graph->blocks.items[block].first_arc;
    node->on_path = true;
}

/* Returns the rounds of one loop that `start` leads to, or 0. */
static uint64_t find_loop(struct line_flow *flow, const struct graph *graph, uint32_t start,
                          bool by_clang)
{
    struct flow_node *nodes = flow->nodes.items;

    flow->path.count = 0;
    visit(flow, graph, start);
    for (uint32_t at = start;;) {
        uint32_t arc = nodes[at].next_arc++, to;

        if (arc == graph->blocks.items[at].end_arc) {
            nodes[at].on_path = false;
            if (flow->path.count == 0)
                return 0;
            at = graph->arcs.items[flow->path.items[--flow->path.count]].from;
            continue;
        }
        to = graph->arcs.items[arc].to;
        if (nodes[to].line != flow->line || flow->unspent.items[arc] == 0 ||
            (by_clang ? to == at : to < start))
            continue;
        if (nodes[to].search != flow->search) {
            VEC_PUSH(flow->path, arc);
            visit(flow, graph, at = to);
        } else if (by_clang ? nodes[to].on_path : to == start) {
            VEC_PUSH(flow->path, arc);
            return spend_loop(flow, graph, to);
        }
    }
}

static uint64_t count_rounds(struct line_flow *flow, const struct graph *graph, bool by_clang)
{
    uint64_t sum = 0;

    flow->search++;
    for (size_t i = 0; i < flow->blocks.count;) {
        uint32_t start = flow->blocks.items[i];
        const struct flow_node *node = &flow->nodes.items[start];
        bool worth_trying = by_clang ? node->search != flow->search : node->heads_loop;
        uint64_t rounds = worth_trying ? find_loop(flow, graph, start, by_clang) : 0;

        sum += rounds;
        flow->search += rounds > 0 || !by_clang;
        i += rounds == 0;
    }
    return sum;
}

static void mark_blocks(struct line_flow *flow, const struct graph *graph)
{
    if (flow->nodes.count < graph->blocks.count) {
        VEC_RESIZE(flow->nodes, graph->blocks.count);
        memset(flow->nodes.items, 0, flow->nodes.count * sizeof *flow->nodes.items);
    }
    VEC_RESIZE(flow->unspent, graph->arcs.count);
    flow->line++;
    for (size_t i = 0; i < flow->blocks.count; i++) {
        struct flow_node *node = &flow->nodes.items[flow->blocks.items[i]];

        if (node->line != flow->line)
            *node = (struct flow_node){ .line = flow->line };
        node->listed++;
    }
}

uint64_t line_flow_count(struct line_flow *flow, const struct graph *graph, bool by_clang)
{
    uint64_t count = 0;
    bool has_loops = false;

    mark_blocks(flow, graph);
    for (size_t i = 0; i < flow->blocks.count; i++) {
        uint32_t from = flow->blocks.items[i];
        const struct block *block = &graph->blocks.items[from];

        count += from == ENTRY_BLOCK ? block->left : block->entered;
        if (i > 0 && flow->blocks.items[i - 1] == from)
            continue;
        for (uint32_t index = block->first_arc; index < block->end_arc; index++) {
            const struct arc *arc = &graph->arcs.items[index];
            struct flow_node *target = &flow->nodes.items[arc->to];

            if (target->line != flow->line)
                continue;
            count -= arc->count * target->listed;
            flow->unspent.items[index] = is_negative(arc->count) ? 0 : arc->count;
            if (arc->to <= from && arc->count > 0)
                has_loops = target->heads_loop = true;
        }
    }
    return has_loops ? count + count_rounds(flow, graph, by_clang) : count;
}
