/* A decision is a graph: each outcome of a condition leads to another condition, or to the end.
 * Each such edge has a weight, and the number of a way through the graph is their sum. */
#include "decisions.h"

#include <limits.h>

enum { UNEVALUATED = 2, END = 0 };

struct node {
    const struct region_terms *terms;
    size_t place;        /* in the list of conditions */
    size_t unseen_edges; /* that lead here */
    uint64_t ways;       /* that lead here */
    uint64_t weights[2];
};

struct decision {
    size_t region, size, found;
    struct node *nodes; /* by id, from 1 */
    struct span bits;
    char *outcomes;         /* by place, on the way that is being followed */
    struct buffer taken[2]; /* the `outcomes` of the ways that ran, by their result */
};

struct judging {
    const struct mapping *mapping;
    struct ways_taken taken;
    struct decision_list *judged;
    VEC(struct decision) open; /* that lack conditions; the innermost last */
    size_t steps_left;         /* so that no file is walked twice */
    size_t conditions_left;    /* that no decision has claimed */
};

/* An edge to the end. */
struct exit {
    uint64_t ways, *weight;
    size_t order;
};

typedef VEC(struct exit) exit_list;

static int compare_exits(const void *left, const void *right)
{
    const struct exit *a = left, *b = right;

    return a->ways != b->ways ? COMPARE(b->ways, a->ways) : COMPARE(a->order, b->order);
}

/* Weighs the edges between conditions, breadth first, so that the ways to each condition are
 * numbered from 0. Returns false unless the first condition leads to all, without a cycle. */
static bool weigh_inner_edges(struct decision *decision, exit_list *exits)
{
    struct node *nodes = decision->nodes;
    VEC(struct node *) ready = { 0 };

    for (size_t id = 1; id <= decision->size; id++)
        for (int outcome = 0; outcome < 2; outcome++)
            nodes[nodes[id].terms->next[outcome]].unseen_edges++;
    nodes[1].ways = 1;
    if (nodes[1].unseen_edges == 0)
        VEC_PUSH(ready, &nodes[1]);
    for (size_t i = 0; i < ready.count; i++) {
        for (int outcome = 0; outcome < 2; outcome++) {
            struct node *from = ready.items[i], *to = &nodes[from->terms->next[outcome]];

            from->weights[outcome] = to->ways;
            to->ways = add_counts(to->ways, from->ways);
            if (to == &nodes[END])
                VEC_PUSH(*exits,
                         (struct exit){ from->ways, &from->weights[outcome], exits->count });
            else if (--to->unseen_edges == 0)
                VEC_PUSH(ready, to);
        }
    }
    free(ready.items);
    return ready.count == decision->size;
}

/* Finds the bit of way 0. Returns false if the graph is broken, or its ways lie outside the bits.
 */
static bool number_ways(struct decision *decision, uint64_t recorded, bool is_of_18,
                        uint64_t *first)
{
    exit_list exits = { 0 };
    bool is_sound = weigh_inner_edges(decision, &exits);
    uint64_t ways = 0;

    if (is_of_18) { /* A bit for each condition that is true, from a byte on. */
        is_sound &= decision->size < 32;
        for (size_t id = 1; is_sound && id <= decision->size; id++) {
            decision->nodes[id].weights[false] = 0;
            decision->nodes[id].weights[true] = 1U << (id - 1);
            ways = 1ULL << id;
        }
        *first = recorded * CHAR_BIT;
    } else { /* Without gaps, the widest exit first, up to a bit. */
        VEC_SORT(exits, compare_exits);
        for (size_t i = 0; i < exits.count; i++) {
            *exits.items[i].weight = ways;
            ways = add_counts(ways, exits.items[i].ways);
        }
        is_sound &= ways <= recorded;
        *first = recorded - ways;
    }
    free(exits.items);
    return is_sound && *first + ways <= decision->bits.size * CHAR_BIT;
}

static void follow(struct decision *decision, const struct node *node, uint64_t bit)
{
    for (char outcome = 0; outcome < 2; outcome++) {
        uint32_t next = node->terms->next[outcome != 0];
        uint64_t way = bit + node->weights[outcome != 0];

        decision->outcomes[node->place] = outcome;
        if (next != END)
            follow(decision, &decision->nodes[next], way);
        else if (decision->bits.data[way / CHAR_BIT] >> way % CHAR_BIT & 1)
            buffer_add(&decision->taken[outcome != 0],
                       (struct span){ decision->outcomes, decision->size });
    }
    decision->outcomes[node->place] = UNEVALUATED;
}

/* The one condition that two ways both evaluate, with different outcomes; else `size`. */
static size_t only_difference(const char *a, const char *b, size_t size)
{
    size_t found = size;

    for (size_t i = 0; i < size; i++) {
        if ((a[i] ^ b[i]) != 1)
            continue;
        if (found < size)
            return size;
        found = i;
    }
    return found;
}

static int compare_regions(const void *a, const void *b)
{
    return COMPARE((*(struct node *const *)a)->terms, (*(struct node *const *)b)->terms);
}

/* llvm-cov lists the first condition, and then the others in the order of their regions. */
static void list_conditions(struct decision *decision)
{
    VEC(struct node *) others = { 0 };

    for (size_t id = 2; id <= decision->size; id++)
        VEC_PUSH(others, &decision->nodes[id]);
    VEC_SORT(others, compare_regions);
    for (size_t i = 0; i < others.count; i++)
        others.items[i]->place = i + 1;
    free(others.items);
}

static bool judge(const struct judging *judging, struct decision *decision)
{
    const struct mapping *mapping = judging->mapping;
    const struct buffer *taken = decision->taken;
    size_t size = decision->size;
    uint64_t first = 0;

    list_conditions(decision);
    decision->bits = judging->taken.bits;
    if (decision->bits.size > 0) {
        if (!number_ways(decision, mapping->terms.items[decision->region].first_bit,
                         judging->taken.is_of_18, &first))
            return false;
        decision->outcomes = memset(xmalloc(size), UNEVALUATED, size);
        follow(decision, &decision->nodes[1], first);
    }
    const struct llvm_region *region = &mapping->regions.items[decision->region];
    struct decision_list *judged = judging->judged;
    size_t at = judged->conditions.count;

    VEC_PUSH(judged->all,
             (struct llvm_decision){
                 { region->start, region->end }, region->file, at, size, decision->region });
    while (judged->conditions.count <= at + size) /* One more takes the pairs that show nothing. */
        VEC_PUSH(judged->conditions, CONDITION_MISSED);
    uint8_t *conditions = &judged->conditions.items[at];

    for (size_t a = 0; a < taken[false].size; a += size)
        for (size_t b = 0; b < taken[true].size; b += size)
            conditions[only_difference(taken[false].data + a, taken[true].data + b, size)] =
                CONDITION_SHOWN;
    for (const struct node *node = &decision->nodes[1]; node <= &decision->nodes[size]; node++)
        if (!node->terms->count || !node->terms->false_count)
            conditions[node->place] = CONDITION_CONSTANT;
    return true;
}

static void close_decision(struct judging *judging, size_t index)
{
    struct decision *decision = &judging->open.items[index];

    judging->conditions_left += decision->size - decision->found;
    free(decision->nodes);
    free(decision->outcomes);
    buffer_free(&decision->taken[false]);
    buffer_free(&decision->taken[true]);
    memmove(decision, decision + 1, (--judging->open.count - index) * sizeof *decision);
}

/* Gives up on the decisions that end before `now`. llvm-cov too leaves out one
 * that lacks a condition. */
static void pass_decisions(struct judging *judging, size_t file, position now)
{
    while (judging->open.count > 0) {
        size_t last = judging->open.count - 1;
        const struct llvm_region *region =
            &judging->mapping->regions.items[judging->open.items[last].region];

        if (region->file != file || region->end > now)
            return;
        close_decision(judging, last);
    }
}

static void open_decision(struct judging *judging, size_t region)
{
    size_t size = judging->mapping->terms.items[region].conditions;

    if (size == 0 || size > judging->conditions_left)
        return;
    judging->conditions_left -= size;
    VEC_PUSH(judging->open,
             (struct decision){ region, size, .nodes = xcalloc(size + 1, sizeof(struct node)) });
}

/* It belongs to the innermost decision that lacks it. A pack's expansion has several at a place. */
static bool add_condition(struct judging *judging, const struct region_terms *terms)
{
    for (size_t i = judging->open.count; i-- > 0;) {
        struct decision *decision = &judging->open.items[i];

        if (terms->id == END ||
            MAX(terms->id, MAX(terms->next[0], terms->next[1])) > decision->size ||
            decision->nodes[terms->id].terms)
            continue;
        decision->nodes[terms->id] = (struct node){ .terms = terms };
        if (++decision->found < decision->size)
            return true;
        bool is_sound = judge(judging, decision);

        close_decision(judging, i);
        return is_sound;
    }
    return true;
}

/* In the order of the text, with each macro in the place of its use. */
static bool walk(struct judging *judging, size_t file, unsigned depth)
{
    const struct mapping *mapping = judging->mapping;
    bool is_sound = depth < DEEPEST_MACRO;

    for (size_t i = mapping_start_of(mapping, file); is_sound && i < mapping->ends.items[file];
         i++) {
        const struct llvm_region *region = &mapping->regions.items[i];

        if (judging->steps_left-- == 0)
            return false;
        pass_decisions(judging, file, region->start);
        if (region->kind == REGION_EXPANSION)
            is_sound = walk(judging, region->expanded_file, depth + 1);
        else if (region->kind == REGION_DECISION)
            open_decision(judging, i);
        else if (region->kind == REGION_CONDITION)
            is_sound = add_condition(judging, &mapping->terms.items[i]);
    }
    pass_decisions(judging, file, UINT64_MAX);
    return is_sound;
}

bool decisions_judge(const struct mapping *mapping, struct ways_taken taken,
                     struct decision_list *judged)
{
    struct judging judging = { mapping, taken, judged, .steps_left = mapping->regions.count };

    judged->all.count = judged->conditions.count = 0;
    for (size_t i = 0; i < mapping->regions.count; i++)
        judging.conditions_left += mapping->regions.items[i].kind == REGION_CONDITION;
    bool is_sound = judging.conditions_left == 0 || walk(&judging, 0, 0);

    while (judging.open.count > 0)
        close_decision(&judging, judging.open.count - 1);
    free(judging.open.items);
    return is_sound;
}
