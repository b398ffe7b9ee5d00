#include "line_counts.h"

#include "counters.h"

#define NONE UINT32_MAX
#define OWN 0x80000000U /* marks the source of a line that a function counts on its own */

enum { FEWEST_SLOTS = 1024 };

/* One line. What functions share is summed to the end of the object, and what a function has on
 * its own to the end of that function; then it moves to `total`. */
struct tally {
    uint32_t source, line;
    uint64_t total, mentioned, flowed;
    uint32_t branches;
    uint32_t last_expression;         /* in `placed`, plus 1 */
    uint32_t first_claim, last_claim; /* of the current function */
    bool touched, has_blocks, has_unexecuted_block;
};

/* Where a block's code begins; line 0 if it has none. */
struct block_start {
    uint32_t source, line;
};

/* A block that belongs to a line. */
struct claim {
    uint32_t block, next;
    bool has_branches;
};

struct expression {
    uint32_t conditions, index;
};

/* An expression that has been added to a line. */
struct placed_expression {
    uint32_t conditions, ordinal; /* among the line's that have as many */
    uint32_t previous;            /* as last_expression */
};

/* Whether it was evaluated depends on the final count of its line. */
struct waiting_branch {
    uint64_t count;
    packed_meaning meaning;
    uint32_t tally;
    uint32_t flags : 8, id : 24;
};

void line_counts_free(struct line_counts *counts)
{
    free(counts->tallies.items);
    free(counts->slots.items);
    free(counts->touched.items);
    free(counts->starts.items);
    free(counts->claims.items);
    free(counts->expressions.items);
    free(counts->placed.items);
    free(counts->shared_branches.items);
    free(counts->own_branches.items);
    line_flow_free(&counts->flow);
}

static ALWAYS_INLINE uint32_t *find_slot(const struct line_counts *counts, uint32_t source,
                                         uint32_t line)
{
    uint32_t *slots = counts->slots.items;
    size_t at = line_slot(source, line, counts->slots.count);

    for (; slots[at]; at = (at + 1) & (counts->slots.count - 1)) {
        const struct tally *tally = &counts->tallies.items[slots[at] - 1];

        if (tally->line == line && tally->source == source)
            break;
    }
    return &slots[at];
}

static void resize_slots(struct line_counts *counts, size_t size)
{
    assert((size & (size - 1)) == 0); /* find_slot() wraps around by a mask */
    VEC_RESIZE(counts->slots, size);
    memset(counts->slots.items, 0, size * sizeof *counts->slots.items);
    for (uint32_t i = 0; i < counts->tallies.count; i++)
        *find_slot(counts, counts->tallies.items[i].source, counts->tallies.items[i].line) = i + 1;
}

void line_counts_start(struct line_counts *counts, const struct record_rules *rules,
                       struct notes *notes, struct object_records *records)
{
    counts->rules = rules;
    counts->notes = notes;
    counts->records = records;
    counts->tallies.count = counts->placed.count = counts->shared_branches.count = 0;
    resize_slots(counts, FEWEST_SLOTS);
}

/* Returns the index of the line's tally. */
static ALWAYS_INLINE uint32_t mention(struct line_counts *counts,
                                      const struct noted_function *function,
                                      const struct block *block, uint32_t source, uint32_t line)
{
    struct tally *tally;
    uint32_t *slot, index;

    if (function->shares_start && source == function->source && line >= function->first_line &&
        line <= function->last_line)
        source |= OWN;
    slot = find_slot(counts, source, line);
    index = *slot - 1;
    if (!*slot) {
        index = (uint32_t)counts->tallies.count;
        VEC_PUSH(counts->tallies, (struct tally){ .source = source, .line = line });
        *slot = index + 1;
        if (2 * counts->tallies.count > counts->slots.count)
            resize_slots(counts, 4 * counts->slots.count);
    }
    tally = &counts->tallies.items[index];
    if (!tally->touched) {
        tally->touched = true;
        tally->first_claim = NONE;
        VEC_PUSH(counts->touched, index);
    }
    tally->mentioned += block->left;
    tally->has_unexecuted_block |= block->left == 0 && block->reach == REACHED_NORMALLY;
    return index;
}

static ALWAYS_INLINE void claim(struct line_counts *counts, uint32_t index, uint32_t block,
                                bool has_branches)
{
    struct tally *tally = &counts->tallies.items[index];
    uint32_t next = (uint32_t)counts->claims.count;

    VEC_PUSH(counts->claims, (struct claim){ block, NONE, has_branches });
    if (tally->first_claim == NONE)
        tally->first_claim = next;
    else
        counts->claims.items[tally->last_claim].next = next;
    tally->last_claim = next;
}

/* The number before the words that end a record of lines. */
static uint32_t final_line(struct cursor record)
{
    size_t back = 3 * (size_t)WORD;

    return record.rest.size < back ? 0 : word_at(span_end(record.rest) - back, record.swapped);
}

static bool read_lines(struct line_counts *counts, const struct noted_function *function,
                       const struct graph *graph, struct cursor record)
{
    uint32_t block = take_word(&record), source = NO_SOURCE, owner = NONE, highest = 0;
    bool by_clang = counts->notes->by_clang;
    uint32_t final = final_line(record); /* which llvm-cov gives the branches to */
    /* gcov takes the last block for the exit, and gives it to no line. */
    bool may_belong = !by_clang && block != ENTRY_BLOCK && block + 1 != graph->blocks.count;

    while (block < graph->blocks.count && !record.overrun) {
        uint32_t line = take_word(&record), tally;
        struct span string;

        if (line == 0) {
            if (owner != NONE && may_belong)
                claim(counts, owner, block, true);
            string = take_sized(&record);
            if (string.size == 0)
                return !record.overrun && record.rest.size == 0;
            source = notes_source(counts->notes, string);
            highest = 0;
            continue;
        }
        if (source == NO_SOURCE)
            break;
        tally = mention(counts, function, &graph->blocks.items[block], source, line);
        if (counts->starts.items[block].line == 0)
            counts->starts.items[block] = (struct block_start){ source, line };
        if (by_clang)
            claim(counts, tally, block, line == final);
        if (line > highest) {
            highest = line;
            owner = tally;
        }
    }
    return false;
}

static enum graph_state read_expressions(struct line_counts *counts,
                                         const struct noted_function *function,
                                         const struct graph *graph, struct cursor record)
{
    uint32_t index = 0;

    VEC_RESIZE(counts->expressions, graph->blocks.count);
    memset(counts->expressions.items, 0, graph->blocks.count * sizeof(struct expression));
    for (; record.rest.size > 0; index++) {
        uint32_t block = take_word(&record), conditions = take_word(&record);

        if (record.overrun || block >= graph->blocks.count || conditions > MAX_CONDITIONS)
            return GRAPH_MALFORMED;
        counts->expressions.items[block] = (struct expression){ conditions, index };
    }
    return function->arc_counters.present && function->condition_counters.count != 2 * index
               ? GRAPH_OTHER_COUNTERS
               : GRAPH_SOUND;
}

static struct draft *draft_for(const struct line_counts *counts, uint32_t source)
{
    struct object_records *records = counts->records;

    source &= ~OWN;
    for (size_t next = records->sources.count; next <= source; next++)
        object_records_add_source(records)->path = xspandup(counts->notes->sources.items[next]);
    return &records->sources.items[source].draft;
}

/* The line of `source` that an arc leads to, past any blocks without code; or 0. */
static uint32_t destination_of(const struct line_counts *counts, const struct graph *graph,
                               const struct arc *arc, uint32_t source)
{
    enum { MOST_STEPS = 8 };
    uint32_t at = arc->to;

    for (int step = 0; step < MOST_STEPS && counts->starts.items[at].line == 0 &&
                       graph->blocks.items[at].real_arcs == 1;
         step++)
        at = graph->arcs.items[graph->blocks.items[at].first_arc].to;
    return counts->starts.items[at].source == source ? counts->starts.items[at].line : 0;
}

static bool add_branches(struct line_counts *counts, uint32_t index, const struct graph *graph,
                         const struct block *block)
{
    struct tally *tally = &counts->tallies.items[index];
    struct waiting_branches *waiting =
        tally->source & OWN ? &counts->own_branches : &counts->shared_branches;
    unsigned flags = block->reach == REACHED_BY_THROW ? BRANCH_AFTER_THROW : 0;
    uint32_t first = tally->branches;

    if (block->real_arcs > MAX_BRANCH_ID - first)
        return false;
    tally->branches += block->real_arcs;
    if (counts->notes->by_clang && block->left > 0)
        flags |= BRANCH_EVALUATED;
    for (uint32_t i = 0; i < block->real_arcs && counts->rules->branches; i++) {
        const struct arc *arc = &graph->arcs.items[block->first_arc + i];
        position to = position_of(destination_of(counts, graph, arc, tally->source & ~OWN), 0);
        struct meaning jump = { i == 0 ? MEANS_JUMP : MEANS_OTHER_JUMP, { to, to } };
        struct waiting_branch branch = { arc->count, meaning_pack(jump), index, flags, first + i };

        branch.flags |= arc->flags & ARC_THROWS ? BRANCH_EXCEPTION : 0;
        branch.flags |= arc->flags & ARC_FALLTHROUGH ? BRANCH_CAPTURED_FALLTHROUGH : 0;
        VEC_PUSH(*waiting, branch);
    }
    return true;
}

/* Returns its ordinal. */
static uint32_t place_expression(struct line_counts *counts, struct tally *tally,
                                 uint32_t conditions)
{
    uint32_t like = tally->last_expression;

    while (like > 0 && counts->placed.items[like - 1].conditions != conditions)
        like = counts->placed.items[like - 1].previous;
    uint32_t ordinal = like > 0 ? counts->placed.items[like - 1].ordinal + 1 : 0;

    VEC_PUSH(counts->placed,
             (struct placed_expression){ conditions, ordinal, tally->last_expression });
    tally->last_expression = (uint32_t)counts->placed.count;
    return ordinal;
}

static void add_conditions(struct line_counts *counts, struct tally *tally,
                           const struct noted_function *function, struct expression expression)
{
    const struct counter_run *run = &function->condition_counters;
    size_t first = 2 * (size_t)expression.index;
    const uint64_t missed[] = {
        [true] = ~counter_at(run, first), [false] = ~counter_at(run, first + 1)
    };

    draft_add_conditions(draft_for(counts, tally->source), tally->line, expression.conditions,
                         place_expression(counts, tally, expression.conditions), missed);
}

/* Adds what follows from the blocks of the current function that belong to a line. */
static bool add_claims(struct line_counts *counts, uint32_t index,
                       const struct noted_function *function, const struct graph *graph)
{
    struct tally *tally = &counts->tallies.items[index];
    bool ran = false;

    counts->flow.blocks.count = 0;
    for (uint32_t i = tally->first_claim; i != NONE; i = counts->claims.items[i].next) {
        const struct claim *claim = &counts->claims.items[i];
        const struct block *block = &graph->blocks.items[claim->block];

        VEC_PUSH(counts->flow.blocks, claim->block);
        ran |= (block->entered | block->left) != 0;
        if (claim->has_branches && block->real_arcs > 1 &&
            !add_branches(counts, index, graph, block))
            return false;
        if (counts->expressions.count > 0 && counts->rules->conditions &&
            counts->expressions.items[claim->block].conditions > 0)
            add_conditions(counts, tally, function, counts->expressions.items[claim->block]);
    }
    tally->has_blocks |= tally->first_claim != NONE;
    if (ran || graph->unbalanced)
        tally->flowed += line_flow_count(&counts->flow, graph, counts->notes->by_clang);
    return true;
}

static uint64_t not_negative(const struct line_counts *counts, uint64_t count)
{
    if (LIKELY(!is_negative(count)))
        return count;
    counts->records->negative_counts = true;
    return 0;
}

static uint64_t count_so_far(const struct line_counts *counts, const struct tally *tally)
{
    return not_negative(counts, tally->has_blocks ? tally->flowed : tally->mentioned);
}

static void release_branches(struct line_counts *counts, struct waiting_branches *waiting)
{
    for (size_t i = 0; i < waiting->count; i++) {
        struct waiting_branch from = waiting->items[i];
        const struct tally *tally = &counts->tallies.items[from.tally];
        struct section *records = &draft_for(counts, tally->source)->records;
        struct branch branch = {
            .about = from.meaning, .line = tally->line, .id = from.id, .flags = from.flags
        };

        if (!counts->notes->by_clang &&
            (!tally->has_unexecuted_block || count_so_far(counts, tally) > 0))
            branch.flags |= BRANCH_EVALUATED;
        if (branch.flags & BRANCH_EVALUATED)
            branch.count = not_negative(counts, from.count);
        VEC_PUSH(records->branches, branch);
    }
    waiting->count = 0;
}

static void move_to_total(const struct line_counts *counts, struct tally *tally)
{
    uint64_t count = count_so_far(counts, tally);

    if (counts->rules->unexecuted_blocks && !counts->notes->by_clang &&
        tally->has_unexecuted_block && tally->branches == 0)
        count = 0;
    *tally = (struct tally){ tally->source, tally->line, .total = add_counts(tally->total, count) };
}

static void add_function(const struct line_counts *counts, const struct noted_function *noted,
                         const struct graph *graph)
{
    struct draft *draft = draft_for(counts, noted->source);
    struct function function = {
        .calls = not_negative(counts, graph->blocks.items[ENTRY_BLOCK].left),
        .name = draft_borrow_name(draft, span_trim(noted->name)),
        .line = noted->first_line,
        .end_line = noted->last_line < noted->first_line ? 0 : noted->last_line,
    };

    VEC_PUSH(draft->records.functions, function);
}

enum graph_state line_counts_add(struct line_counts *counts, const struct noted_function *function,
                                 const struct graph *graph)
{
    enum graph_state state = GRAPH_SOUND;

    counts->touched.count = counts->claims.count = 0;
    counts->expressions.count = counts->own_branches.count = 0;
    VEC_RESIZE(counts->starts, graph->blocks.count);
    memset(counts->starts.items, 0, graph->blocks.count * sizeof *counts->starts.items);
    for (struct cursor records = graph->rest; records.rest.size > 0 && state == GRAPH_SOUND;) {
        uint32_t tag = take_word(&records);
        struct cursor record = cursor_on(&records, take_sized(&records));

        if (tag == TAG_LINES)
            state = read_lines(counts, function, graph, record) ? GRAPH_SOUND : GRAPH_MALFORMED;
        else if (tag == TAG_CONDITIONS)
            state = read_expressions(counts, function, graph, record);
        else if (tag != TAG_PATHS)
            state = GRAPH_MALFORMED;
    }
    for (size_t i = 0; i < counts->touched.count && state == GRAPH_SOUND; i++)
        if (!add_claims(counts, counts->touched.items[i], function, graph))
            state = GRAPH_MALFORMED;
    release_branches(counts, &counts->own_branches);
    for (size_t i = 0; i < counts->touched.count; i++) {
        struct tally *tally = &counts->tallies.items[counts->touched.items[i]];

        tally->touched = false;
        if (tally->source & OWN)
            move_to_total(counts, tally);
    }
    if (counts->rules->functions)
        add_function(counts, function, graph);
    return state;
}

void line_counts_finish(struct line_counts *counts)
{
    release_branches(counts, &counts->shared_branches);
    for (size_t i = 0; i < counts->tallies.count; i++) {
        struct tally *tally = &counts->tallies.items[i];
        struct section *records = &draft_for(counts, tally->source)->records;

        move_to_total(counts, tally);
        VEC_PUSH(records->lines, (struct line){ tally->total, tally->line });
    }
}
