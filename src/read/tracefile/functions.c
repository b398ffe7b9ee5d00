#include "functions.h"

#include <inttypes.h>

enum { LONGEST_QUOTE = 200 };

struct declaration {
    struct function function; /* named by all that follows the start line, until that is settled */
    size_t order;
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

    VEC_PUSH(records->declarations, (struct declaration){ function, records->declarations.count });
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
    if (records->tallies.count > 0 || records->paired == records->declarations.count)
        return false;
    struct function *function = &records->declarations.items[records->paired].function;
    struct span declared = name_span(function->name);
    uint32_t end_line;

    if (!span_equal(declared, name)) {
        if (!take_end_line(&declared, &end_line) || !span_equal(declared, name))
            return false;
        split_end_line(function, draft);
    }
    function->calls = calls;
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

/* Gives the tallies to the declarations; both are sorted by name, then by their order. */
static void pair_by_name(struct function_records *records, struct diag *diag, const char *input)
{
    struct declaration *declarations = records->declarations.items;
    size_t count = records->declarations.count, first = 0, end = 0, turn = 0;

    for (size_t i = 0; i < records->tallies.count; i++, turn++) {
        const struct tally *tally = &records->tallies.items[i];
        if (i == 0 || compare_tally_names(tally - 1, tally) != 0) {
            for (first = end; first < count; first++)
                if (compare_names(declarations[first].function.name, tally->name) >= 0)
                    break;
            for (end = first, turn = 0; end < count; end++) {
                if (compare_names(declarations[end].function.name, tally->name) != 0)
                    break;
                turn += declarations[end].order < records->paired;
            }
        }
        if (first == end) {
            diag_error(diag, FAULT_MISMATCH, (struct place){ input, tally->input_line },
                       "FNDA: this section has no FN record for '%.*s'",
                       (int)MIN(tally->name->size, LONGEST_QUOTE), tally->name->text);
            continue;
        }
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

void functions_resolve(struct function_records *records, struct draft *draft, struct diag *diag,
                       const char *input)
{
    resolve_declarations(records, draft, diag, input);
    resolve_aliases(records, draft, diag, input);
    records->declarations.count = records->paired = records->tallies.count = 0;
    records->leaders.count = records->aliases.count = 0;
}

void functions_free(struct function_records *records)
{
    free(records->declarations.items);
    free(records->tallies.items);
    free(records->leaders.items);
    free(records->aliases.items);
}
