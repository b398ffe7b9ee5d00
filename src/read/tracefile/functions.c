#include "functions.h"

#include <inttypes.h>

enum { LONGEST_QUOTE = 200, MANY_RECORDS = 1 << 18 };

struct declaration {
    struct function function; /* named by all that follows the start line, until that is settled */
    size_t order;
    bool is_paired; /* with an FNDA that came in order */
};

struct tally {
    const struct name *name;
    uint64_t calls, input_line;
    uint32_t leader;
};

struct leader {
    uint32_t index, line, end_line;
};

static const struct name *hold_name(const struct function_records *records, struct draft *draft,
                                    struct span text)
{
    return records->borrows ? draft_borrow_name(draft, text) : draft_name(draft, text);
}

void functions_declare(struct function_records *records, struct draft *draft, uint32_t line,
                       struct span rest)
{
    struct function function = { .name = hold_name(records, draft, rest), .line = line };

    VEC_PUSH(records->declarations,
             (struct declaration){ function, .order = records->declarations.count });
}

static bool take_end_line(struct span *text, uint32_t *end_line)
{
    return span_take_u32(text, end_line) && span_take_char(text, ',');
}

/* Reads the name as "END,NAME", if it has that form. */
static void split_end_line(struct function *function, struct draft *draft)
{
    struct span text = name_span(function->name);
    uint32_t end_line;

    if (take_end_line(&text, &end_line)) {
        function->name = draft_borrow_name(draft, text);
        function->end_line = end_line;
    }
}

/* Nearly every producer lists FNDA in the order of FN, which needs no search. */
static bool pair_with_next(struct function_records *records, struct draft *draft, uint64_t calls,
                           struct span name)
{
    if (records->tallies.count > 0 || records->paired == records->declarations.count ||
        records->is_folded)
        return false;
    struct declaration *next = &records->declarations.items[records->paired];
    struct function *function = &next->function;
    struct span declared = name_span(function->name);
    uint32_t end_line;

    if (!span_equal(declared, name)) {
        if (!take_end_line(&declared, &end_line) || !span_equal(declared, name))
            return false;
        split_end_line(function, draft);
    }
    function->calls = calls;
    next->is_paired = true;
    records->paired++;
    return true;
}

void functions_tally(struct function_records *records, struct draft *draft, uint64_t calls,
                     struct span name, uint64_t input_line)
{
    if (!pair_with_next(records, draft, calls, name))
        VEC_PUSH(records->tallies,
                 (struct tally){ hold_name(records, draft, name), calls, input_line, 0 });
}

void functions_lead(struct function_records *records, uint32_t index, uint32_t line,
                    uint32_t end_line)
{
    VEC_PUSH(records->leaders, (struct leader){ index, line, end_line });
}

static void add_alias(struct draft *draft, const struct leader *leader, const struct tally *alias)
{
    VEC_PUSH(draft->records.functions,
             (struct function){ alias->calls, alias->name, leader->line, leader->end_line });
}

void functions_alias(struct function_records *records, struct draft *draft, uint32_t index,
                     uint64_t calls, struct span name, uint64_t input_line)
{
    struct tally alias = { hold_name(records, draft, name), calls, input_line, index };
    size_t leaders = records->leaders.count;

    if (leaders > 0 && records->leaders.items[leaders - 1].index == index)
        add_alias(draft, &records->leaders.items[leaders - 1], &alias);
    else
        VEC_PUSH(records->aliases, alias);
}

/* Any order that brings equal names together will do. */
static int compare_names(const struct name *a, const struct name *b)
{
    return a->size != b->size ? COMPARE(a->size, b->size) : memcmp(a->text, b->text, a->size);
}

static int compare_tally_names(const void *a, const void *b)
{
    return compare_names(((const struct tally *)a)->name, ((const struct tally *)b)->name);
}

static int compare_tallies(const void *a, const void *b)
{
    const struct tally *left = a, *right = b;
    int order = compare_tally_names(a, b);

    return order ? order : COMPARE(left->input_line, right->input_line);
}

static int compare_declarations(const void *a, const void *b)
{
    const struct declaration *left = a, *right = b;
    int order = compare_names(left->function.name, right->function.name);

    return order ? order : COMPARE(left->order, right->order);
}

static bool differ_in_line(const struct declaration *declarations, size_t first, size_t end)
{
    for (size_t i = first + 1; i < end; i++)
        if (declarations[i].function.line != declarations[first].function.line)
            return true;
    return false;
}

/* Gives the tallies to the declarations; both are sorted by name, then by their order. */
static void pair_by_name(struct function_records *records, struct diag *diag, const char *input)
{
    struct declaration *declarations = records->declarations.items;
    size_t count = records->declarations.count, first = 0, end = 0, turn = 0;
    bool is_ambiguous = false;

    for (size_t i = 0; i < records->tallies.count; i++, turn++) {
        const struct tally *tally = &records->tallies.items[i];
        if (i == 0 || compare_tally_names(tally - 1, tally) != 0) {
            for (first = end; first < count; first++)
                if (compare_names(declarations[first].function.name, tally->name) >= 0)
                    break;
            for (end = first, turn = 0; end < count; end++) {
                if (compare_names(declarations[end].function.name, tally->name) != 0)
                    break;
                turn += declarations[end].is_paired;
            }
            is_ambiguous = records->is_folded && differ_in_line(declarations, first, end);
        }
        if (first == end) {
            diag_error(diag, FAULT_MISMATCH, (struct place){ input, tally->input_line },
                       "FNDA: this section has no FN record for '%.*s'",
                       (int)MIN(tally->name->size, LONGEST_QUOTE), tally->name->text);
            continue;
        }
        if (is_ambiguous && tally->calls > 0)
            diag_error(diag, FAULT_MISMATCH, (struct place){ input, tally->input_line },
                       "FNDA: this section repeats its records too often to tell apart the "
                       "functions called '%.*s'",
                       (int)MIN(tally->name->size, LONGEST_QUOTE), tally->name->text);
        struct function *function = &declarations[first + turn % (end - first)].function;
        function->calls = add_counts(function->calls, tally->calls);
    }
}

static void resolve_declarations(struct function_records *records, struct draft *draft,
                                 struct diag *diag, const char *input)
{
    VEC_SORT(records->tallies, compare_tallies);
    for (size_t i = records->paired; i < records->declarations.count; i++) {
        struct function *function = &records->declarations.items[i].function;
        if (records->declarations.items[i].is_paired)
            continue;
        if (records->tallies.count == 0 ||
            !bsearch(&(struct tally){ .name = function->name }, records->tallies.items,
                     records->tallies.count, sizeof(struct tally), compare_tally_names))
            split_end_line(function, draft);
    }
    if (records->tallies.count > 0) {
        VEC_SORT(records->declarations, compare_declarations);
        pair_by_name(records, diag, input);
    }
    for (size_t i = 0; i < records->declarations.count; i++)
        VEC_PUSH(draft->records.functions, records->declarations.items[i].function);
}

static int compare_leaders(const void *a, const void *b)
{
    return COMPARE(((const struct leader *)a)->index, ((const struct leader *)b)->index);
}

static void resolve_aliases(struct function_records *records, struct draft *draft,
                            struct diag *diag, const char *input)
{
    if (records->aliases.count > 0)
        VEC_SORT(records->leaders, compare_leaders);
    for (size_t i = 0; i < records->aliases.count; i++) {
        const struct tally *alias = &records->aliases.items[i];
        const struct leader *leader = NULL;
        if (records->leaders.count > 0)
            leader = bsearch(&(struct leader){ .index = alias->leader }, records->leaders.items,
                             records->leaders.count, sizeof *leader, compare_leaders);
        if (leader)
            add_alias(draft, leader, alias);
        else
            diag_error(diag, FAULT_MISMATCH, (struct place){ input, alias->input_line },
                       "FNA: this section has no FNL record with index %" PRIu32, alias->leader);
    }
}

/* Repeats. */

static int compare_declared(const void *a, const void *b)
{
    const struct declaration *left = a, *right = b;
    int order = function_compare(&left->function, &right->function);

    return order ? order : COMPARE(left->is_paired, right->is_paired);
}

static void combine_declarations(void *into, const void *from)
{
    struct function *sum = &((struct declaration *)into)->function;
    const struct function *other = &((const struct declaration *)from)->function;

    sum->calls = add_counts(sum->calls, other->calls);
    sum->end_line = MAX(sum->end_line, other->end_line);
}

static int compare_tallied(const void *a, const void *b)
{
    const struct tally *left = a, *right = b;

    return left->leader != right->leader ? COMPARE(left->leader, right->leader)
                                         : compare_tally_names(a, b);
}

static void combine_tallies(void *into, const void *from)
{
    struct tally *sum = into;
    const struct tally *other = from;

    sum->calls = add_counts(sum->calls, other->calls);
    sum->input_line = MIN(sum->input_line, other->input_line);
}

static int compare_whole_leaders(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct leader));
}

/* Leaves the items as they are unless most are repeats. Returns how many are left. */
static size_t fold(void *items, size_t count, size_t size,
                   int (*compare)(const void *, const void *),
                   void (*combine)(void *into, const void *from))
{
    if (count < MANY_RECORDS)
        return count;
    char *sorted = memcpy(xreallocarray(NULL, count, size), items, count * size), *last = sorted;

    qsort(sorted, count, size, compare);
    for (char *item = sorted + size; item < sorted + count * size; item += size) {
        if (compare(last, item) != 0)
            memmove(last += size, item, size);
        else if (combine)
            combine(last, item);
    }
    size_t kept = (size_t)(last - sorted) / size + 1;
    if (kept <= count / 2)
        memcpy(items, sorted, kept * size);
    free(sorted);
    return kept <= count / 2 ? kept : count;
}

#define FOLD(vec, compare, combine)                                                                \
    ((vec).count = fold((vec).items, (vec).count, sizeof *(vec).items, compare, combine))

static size_t size_of(const struct function_records *records)
{
    return records->declarations.count + records->tallies.count + records->leaders.count +
           records->aliases.count;
}

void functions_compact(struct function_records *records)
{
    size_t ordered = records->declarations.count + records->tallies.count;

    if (size_of(records) < 2 * records->compacted_size + MANY_RECORDS)
        return;
    FOLD(records->declarations, compare_declared, combine_declarations);
    FOLD(records->tallies, compare_tallied, combine_tallies);
    if (records->declarations.count + records->tallies.count < ordered) {
        records->is_folded = true;
        records->paired = 0;
    }
    FOLD(records->aliases, compare_tallied, combine_tallies);
    if (records->leaders.count > 0) {
        struct leader latest = records->leaders.items[--records->leaders.count];

        FOLD(records->leaders, compare_whole_leaders, NULL);
        VEC_PUSH(records->leaders, latest);
    }
    records->compacted_size = size_of(records);
}

void functions_resolve(struct function_records *records, struct draft *draft, struct diag *diag,
                       const char *input)
{
    resolve_declarations(records, draft, diag, input);
    resolve_aliases(records, draft, diag, input);
    records->declarations.count = records->paired = records->tallies.count = 0;
    records->leaders.count = records->aliases.count = records->compacted_size = 0;
    records->is_folded = false;
}

void functions_free(struct function_records *records)
{
    free(records->declarations.items);
    free(records->tallies.items);
    free(records->leaders.items);
    free(records->aliases.items);
}
