#include "graph.h"

#include "counters.h"

enum { ARC_SIZE = 2 * WORD };

void graph_free(struct graph *graph)
{
    free(graph->blocks.items);
    free(graph->arcs.items);
    free(graph->stack.items);
}

static bool read_blocks(struct graph *graph, struct cursor *records, const struct notes *notes)
{
    uint32_t tag = take_word(records);
    struct cursor record = cursor_on(records, take_sized(records));
    size_t count = notes->header.version.major >= 8 ? take_word(&record) : record.rest.size / WORD;

    /* An arc leaves or enters each block, which bounds their number. */
    if (tag != TAG_BLOCKS || count <= EXIT_BLOCK || count > records->rest.size / WORD)
        return false;
    VEC_RESIZE(graph->blocks, count);
    memset(graph->blocks.items, 0, count * sizeof *graph->blocks.items);
    VEC_RESIZE(graph->arcs, records->rest.size / ARC_SIZE);
    graph->arcs.count = 0;
    return true;
}

static int compare_targets(const void *a, const void *b)
{
    return COMPARE(((const struct arc *)a)->to, ((const struct arc *)b)->to);
}

/* gcov orders a block's branches by their targets. Fake arcs, which are no branches, go last. */
static void order_arcs(struct arc *arcs, size_t count, size_t real)
{
    for (size_t i = 0, placed = 0; placed < real && i < count; i++) {
        struct arc arc = arcs[i];

        if (!(arc.flags & ARC_FAKE)) {
            arcs[i] = arcs[placed];
            arcs[placed++] = arc;
        }
    }
    if (real > 2) {
        qsort(arcs, real, sizeof *arcs, compare_targets);
    } else if (real == 2 && arcs[0].to > arcs[1].to) {
        struct arc first = arcs[0];

        arcs[0] = arcs[1];
        arcs[1] = first;
    }
}

struct reading {
    const struct counter_run *counters;
    size_t counters_used, blocks_left;
    bool by_clang, throws;
};

static bool read_arcs(struct graph *graph, struct cursor record, struct reading *reading)
{
    uint32_t from = take_word(&record), real = 0;
    size_t count = record.rest.size / ARC_SIZE;
    struct arc *arcs = graph->arcs.items + graph->arcs.count;
    struct block *block;

    if (record.overrun || from >= graph->blocks.count || graph->blocks.items[from].end_arc > 0)
        return false;
    assert(graph->arcs.count + count <= graph->arcs.capacity); /* by read_blocks() */
    for (size_t i = 0; i < count; i++) {
        const char *at = record.rest.data + i * ARC_SIZE;
        uint32_t to = word_at(at, record.swapped);
        uint32_t flags = word_at(at + WORD, record.swapped) & (ARC_THROWS - 1);

        if (to >= graph->blocks.count || to == ENTRY_BLOCK)
            return false;
        arcs[i] = (struct arc){ .from = from, .to = to, .flags = flags };
        if (!(flags & ARC_ON_TREE))
            arcs[i].count = counter_at(reading->counters, reading->counters_used++);
        real += !(flags & ARC_FAKE);
    }
    if (count > 1 && !reading->by_clang)
        order_arcs(arcs, count, real);
    /* A call that returns falls through. Its other arcs lead to handlers. */
    for (size_t i = 0; real < count && from != ENTRY_BLOCK && i < real; i++)
        if (!(arcs[i].flags & ARC_FALLTHROUGH)) {
            arcs[i].flags |= ARC_THROWS;
            reading->throws = true;
        }
    block = &graph->blocks.items[from];
    block->first_arc = (uint32_t)graph->arcs.count;
    block->end_arc = (uint32_t)(graph->arcs.count += count);
    block->real_arcs = real;
    reading->blocks_left--;
    return true;
}

static ALWAYS_INLINE void add_flow(struct graph *graph, const struct arc *arc)
{
    graph->blocks.items[arc->from].left += arc->count;
    graph->blocks.items[arc->to].entered += arc->count;
}

static ALWAYS_INLINE void toggle_unsolved(struct block *block, uint32_t arc, int change)
{
    block->unsolved += (uint32_t)change;
    block->unsolved_xor ^= arc;
}

/* Peels the leaves of the tree, whose root is the entry and the exit taken as one. Clang leaves
 * some arcs out, and the root of a part that is thus cut off is its lowest block. Clang also has no
 * fake arcs, so a call that does not return upsets the balance; llvm-cov then drops the sign. */
static bool solve(struct graph *graph, bool by_clang)
{
    struct block *blocks = graph->blocks.items;
    size_t unsolved = 0;
    bool spans; /* if the tree does not, the counts need not balance */

    for (uint32_t i = 0; i < graph->arcs.count; i++) {
        const struct arc *arc = &graph->arcs.items[i];

        if (arc->flags & ARC_ON_TREE) {
            toggle_unsolved(&blocks[arc->from], i, 1);
            toggle_unsolved(&blocks[arc->to], i, 1);
            unsolved++;
        } else {
            graph->unbalanced |= is_negative(arc->count);
            add_flow(graph, arc);
        }
    }
    spans = unsolved + EXIT_BLOCK + 1 >= graph->blocks.count;
    for (uint32_t start = (uint32_t)graph->blocks.count - 1; start > EXIT_BLOCK; start--)
        for (uint32_t leaf = start; leaf >= start && blocks[leaf].unsolved == 1; unsolved--) {
            uint32_t index = blocks[leaf].unsolved_xor;
            struct arc *arc = &graph->arcs.items[index];
            uint64_t surplus = blocks[leaf].entered - blocks[leaf].left;

            arc->count = arc->from == leaf ? surplus : -surplus;
            if (is_negative(arc->count) && !(arc->flags & ARC_FAKE)) { /* fork() returns twice */
                graph->unbalanced |= spans || !by_clang;
                arc->count = by_clang ? -arc->count : arc->count;
            }
            add_flow(graph, arc);
            toggle_unsolved(&blocks[arc->from], index, -1);
            toggle_unsolved(&blocks[arc->to], index, -1);
            leaf ^= arc->from ^ arc->to;
        }
    return unsolved == 0;
}

/* Marks what the entry leads to without passing an arc that has one of the `barred` flags. */
static void spread(struct graph *graph, enum reach reach, uint32_t barred)
{
    graph->stack.count = 0;
    VEC_PUSH(graph->stack, ENTRY_BLOCK);
    graph->blocks.items[ENTRY_BLOCK].reach = reach;
    while (graph->stack.count > 0) {
        const struct block *block = &graph->blocks.items[graph->stack.items[--graph->stack.count]];

        for (uint32_t i = block->first_arc; i < block->end_arc; i++) {
            const struct arc *arc = &graph->arcs.items[i];

            if (!(arc->flags & barred) && graph->blocks.items[arc->to].reach < reach) {
                graph->blocks.items[arc->to].reach = reach;
                VEC_PUSH(graph->stack, arc->to);
            }
        }
    }
}

static void find_reach(struct graph *graph, bool throws)
{
    if (throws) {
        spread(graph, REACHED_NORMALLY, ARC_THROWS | ARC_FAKE);
        spread(graph, REACHED_BY_JUMP, ARC_THROWS); /* as by longjmp() or a computed goto */
    } else {
        for (size_t i = 0; i < graph->blocks.count; i++)
            graph->blocks.items[i].reach = REACHED_NORMALLY;
    }
}

enum graph_state graph_read(struct graph *graph, const struct notes *notes,
                            const struct noted_function *function)
{
    struct cursor records = cursor_on(&notes->cursor, function->body);
    struct reading reading = { &function->arc_counters, .by_clang = notes->by_clang };

    graph->unbalanced = false;
    if (!read_blocks(graph, &records, notes))
        return GRAPH_MALFORMED;
    reading.blocks_left = graph->blocks.count - 1; /* GCC has a record for all but the exit */
    for (graph->rest = records; take_word(&records) == TAG_ARCS; graph->rest = records)
        if (!read_arcs(graph, cursor_on(&records, take_sized(&records)), &reading))
            return GRAPH_MALFORMED;
    if ((reading.blocks_left > 0 && !notes->by_clang) || !solve(graph, notes->by_clang))
        return GRAPH_MALFORMED;
    if (reading.counters->present && reading.counters->count != reading.counters_used)
        return GRAPH_OTHER_COUNTERS;
    find_reach(graph, reading.throws);
    return GRAPH_SOUND;
}

/* The block that `from` leads to, or else the entry, to which none does. */
static uint32_t only_successor(const struct graph *graph, uint32_t from)
{
    const struct block *block = &graph->blocks.items[from];

    return block->real_arcs == 1 ? graph->arcs.items[block->first_arc].to : ENTRY_BLOCK;
}

/* Blocks without lines clean up after an exception, or only pass control on. They do not decide or
 * call, and are not the second arm of an if-else. */
bool graph_lacks_lines(const struct graph *graph)
{
    struct cursor records = graph->rest;
    uint32_t last = EXIT_BLOCK; /* that has lines */

    while (records.rest.size > 0) {
        uint32_t tag = take_word(&records);
        struct cursor record = cursor_on(&records, take_sized(&records));

        if (tag != TAG_LINES)
            return false;
        last = take_word(&record);
    }
    for (uint32_t i = EXIT_BLOCK + 1; i < graph->blocks.count; i++) {
        const struct block *block = &graph->blocks.items[i];
        const struct arc *arcs = &graph->arcs.items[block->first_arc];
        bool calls = block->end_arc - block->first_arc > block->real_arcs;

        if (i > last && block->reach == REACHED_NORMALLY && block->real_arcs + calls > 1)
            return true;
        if (!calls && block->real_arcs == 2 && arcs[1].to > last &&
            only_successor(graph, arcs[0].to) != ENTRY_BLOCK &&
            only_successor(graph, arcs[0].to) == only_successor(graph, arcs[1].to))
            return true;
    }
    return last == EXIT_BLOCK;
}
