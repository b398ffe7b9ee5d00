#include "covfold/model/functions.h"

#include "covfold/model/demangling.h"
#include "covfold/model/function_names.h"

/* The records of one section, on their way into disjoint sets. */
struct joining {
    const struct section *section;
    const struct function *records;
    size_t count;
    size_t *leaders; /* each leads towards the record that names the set; NULL until a join */
};

static size_t leader_of(size_t *leaders, size_t record)
{
    while (leaders[record] != record)
        record = leaders[record] = leaders[leaders[record]];
    return record;
}

static void join(struct joining *joining, size_t leader, size_t follower)
{
    if (!joining->leaders) {
        joining->leaders = xcalloc(joining->count, sizeof *joining->leaders);
        for (size_t i = 0; i < joining->count; i++)
            joining->leaders[i] = i;
    }
    leader = leader_of(joining->leaders, leader);
    joining->leaders[leader_of(joining->leaders, follower)] = leader;
}

/* A symbol, and the latest function that has it. */
struct symbol {
    struct name name;
    const struct function *latest;
    uint32_t end_line;
};

/* gcov starts a function at its name, and llvm-cov at its brace. */
static bool continues(const struct symbol *symbol, const struct function *record,
                      const struct section *section)
{
    uint32_t start = symbol->latest->line;

    if (record->line <= MAX(start, symbol->end_line))
        return true;
    return symbol->latest->end_line == 0 &&
           section_seek_line(section, start + 1) == section_seek_line(section, record->line);
}

static void join_by_symbol(struct joining *joining, bool is_c)
{
    struct symbol *symbols = xreallocarray(NULL, joining->count, sizeof *symbols);
    struct symbol **symbol_of = xreallocarray(NULL, joining->count, sizeof *symbol_of);
    struct name_set known = { 0 };

    /* Most searches fail, which is slow in a full set. */
    name_set_reserve(&known, 2 * joining->count);
    for (size_t i = 0; i < joining->count; i++) {
        symbol_of[i] = name_set_find(&known, function_in_turn(joining->section, i)->name);
        if (!symbol_of[i]) {
            symbols[i] = (struct symbol){ .name = *joining->records[i].name };
            symbol_of[i] = &symbols[i];
            name_set_add(&known, &symbols[i].name);
        }
    }
    for (size_t i = 0; i < joining->count; i++) {
        const struct function *record = &joining->records[i];
        struct span bare = symbol_without_unit(name_span(record->name));
        struct symbol *symbol = symbol_of[i];

        if (!is_c && !span_starts_with(bare, SPAN("_Z")))
            continue;
        if (bare.size < record->name->size) {
            struct symbol *found = name_set_get(&known, bare);
            symbol = found ? found : symbol;
        }
        if (symbol->latest && continues(symbol, record, joining->section)) {
            size_t latest = (size_t)(symbol->latest - joining->records);
            bool leads = record->name->size < symbol->latest->name->size;
            join(joining, leads ? i : latest, leads ? latest : i);
        }
        symbol->latest = record;
        symbol->end_line = MAX(symbol->end_line, record->end_line);
    }
    name_set_free(&known);
    free(symbol_of);
    free(symbols);
}

/* Demangling is slow, and most files have only symbols or none. */
static bool mixes_symbols_and_names(const struct function *records, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (records[i - 1].line == records[i].line &&
            symbol_is_mangled(name_span(records[i - 1].name)) !=
                symbol_is_mangled(name_span(records[i].name)))
            return true;
    return false;
}

/* A record is a symbol's if it starts on the same line and has exactly its demangled name. Where
 * that fits several, as "A::~A()" fits each variant of a destructor, nothing says which ran. */
static void join_by_demangled_name(struct joining *joining, const char *path, struct diag *diag)
{
    const struct function *records = joining->records;
    struct arena arena = { 0 };
    const char **demangled = section_demangle(joining->section, path, diag, &arena);
    struct {
        size_t count, symbol;
    } *fits = xcalloc(joining->count, sizeof *fits);

    for (size_t i = 0; i < joining->count; i++) {
        struct name name = name_key(span_of(demangled[i]));
        struct function key = { .name = &name, .line = records[i].line };
        const struct function *named =
            name.size > 0 ? bsearch(&key, records, joining->count, sizeof key, function_compare)
                          : NULL;

        if (named) {
            fits[named - records].count++;
            fits[named - records].symbol = i;
        }
    }
    for (size_t i = 0; i < joining->count; i++)
        if (fits[i].count == 1)
            join(joining, fits[i].symbol, i);
    free(fits);
    arena_free(&arena);
}

/* Whether a function that starts on the line has code on a later one. */
static bool has_later_lines(const struct joining *joining, size_t first, size_t end)
{
    const struct function *record = &joining->records[first];
    const struct section *section = joining->section;

    if (record->end_line > 0)
        return record->end_line > record->line;
    return section_find_line(section, record->line + 1) &&
           (end == joining->count || joining->records[end].line > record->line + 1);
}

/* A tail of a name, and the record that leads those on a line that have it. */
struct tail {
    struct name text;
    size_t record;
};

/* llvm-cov counts the functions that start at one line and column as one. A tracefile has no
 * columns, so names tell closures apart, and functions that fit on one line. Longer ones with one
 * start are what a macro makes of one text. */
static void join_rust_line(struct joining *joining, size_t first, size_t end,
                           const char **demangled)
{
    struct name_set tails = { 0 };
    struct arena arena = { 0 };
    struct buffer text = { 0 };

    for (size_t i = first; i < end; i++) {
        bool is_new;

        text.size = 0;
        name_add_rust_tail(&text, *demangled[i] ? span_of(demangled[i])
                                                : name_span(joining->records[i].name));
        if (!span_starts_with(buffer_span(&text), SPAN("{")) &&
            !name_is_local(name_span(joining->records[i].name)) && has_later_lines(joining, i, end))
            text.size = 0;
        struct tail *tail = name_intern(&tails, &arena, buffer_span(&text), sizeof *tail, &is_new);

        /* An instance that no program uses has "_" for its arguments. */
        bool leads =
            is_new || (joining->records[tail->record].calls == 0 && joining->records[i].calls > 0);

        if (!is_new)
            join(joining, leads ? i : tail->record, leads ? tail->record : i);
        if (leads)
            tail->record = i;
    }
    buffer_free(&text);
    name_set_free(&tails);
    arena_free(&arena);
}

static void join_rust(struct joining *joining, const char *path, struct diag *diag)
{
    struct arena arena = { 0 };
    const char **demangled = NULL;

    for (size_t first = 0, end = 0; first < joining->count; first = end) {
        while (end < joining->count && joining->records[end].line == joining->records[first].line)
            end++;
        if (end - first > 1 && !demangled)
            demangled = section_demangle(joining->section, path, diag, &arena);
        if (end - first > 1)
            join_rust_line(joining, first, end, demangled);
    }
    arena_free(&arena);
}

/* Ends `joining`, which has leaders. */
static struct counted_functions combine_sets(struct joining *joining)
{
    struct function *sums = xcalloc(joining->count, sizeof *sums);
    struct function *items = xcalloc(joining->count, sizeof *items);
    struct counted_functions functions = { items,
                                           .of_record = xcalloc(joining->count, sizeof(size_t)) };

    for (size_t i = 0; i < joining->count; i++) {
        const struct function *record = &joining->records[i];
        size_t leader = leader_of(joining->leaders, i);
        struct function *sum = &sums[leader];

        if (!sum->name)
            *sum = (struct function){ .name = joining->records[leader].name, .line = record->line };
        sum->calls = add_counts(sum->calls, record->calls);
        sum->end_line = MAX(sum->end_line, record->end_line);
    }
    for (size_t i = 0; i < joining->count; i++)
        if (sums[i].name)
            items[functions.count++] = sums[i];
    qsort(items, functions.count, sizeof *items, function_compare);
    for (size_t i = 0; i < joining->count; i++) {
        const struct function *function = bsearch(&sums[leader_of(joining->leaders, i)], items,
                                                  functions.count, sizeof *items, function_compare);
        assert(function);
        functions.of_record[i] = (size_t)(function - items);
    }
    free(sums);
    free(joining->leaders);
    return functions;
}

struct counted_functions functions_of(const struct section *section,
                                      const struct file_identity *file, struct diag *diag)
{
    struct joining joining = { section, section->functions.items, section->functions.count, NULL };

    if (file->is_rust) {
        join_rust(&joining, file->spelling, diag);
    } else if (joining.count > 1) {
        join_by_symbol(&joining, file->is_c);
        if (mixes_symbols_and_names(joining.records, joining.count))
            join_by_demangled_name(&joining, file->spelling, diag);
    }
    return joining.leaders ? combine_sets(&joining)
                           : (struct counted_functions){ joining.records, joining.count, NULL };
}

void counted_functions_free(struct counted_functions *functions)
{
    if (functions->of_record)
        free((struct function *)functions->items);
    free(functions->of_record);
    *functions = (struct counted_functions){ 0 };
}

/* For each record of `part`, the index of its function. */
static size_t *indexes_of(const struct counted_functions *functions, const struct section *all,
                          const struct section *part)
{
    size_t *indexes = xcalloc(part->functions.count, sizeof *indexes);

    for (size_t i = 0; i < part->functions.count; i++) {
        const struct function *record =
            bsearch(&part->functions.items[i], all->functions.items, all->functions.count,
                    sizeof *record, function_compare);
        assert(record);
        indexes[i] = functions_index(functions, (size_t)(record - all->functions.items));
    }
    return indexes;
}

struct table functions_of_part(const struct counted_functions *functions, const struct section *all,
                               const struct section *part)
{
    size_t *indexes = indexes_of(functions, all, part);
    struct section joined = { 0 };

    for (size_t i = 0; i < part->functions.count; i++) {
        struct function record = part->functions.items[i];

        record.line = functions->items[indexes[i]].line;
        record.name = functions->items[indexes[i]].name;
        VEC_PUSH(joined.functions, record);
    }
    free(indexes);
    section_finish(&joined);
    return joined.functions.table;
}

/* Compilers differ on where a function starts, but not on where it ends. */
static bool has_moved(const struct function *from, const struct function *to)
{
    return from->line != to->line && from->end_line && to->end_line &&
           from->end_line != to->end_line;
}

void functions_align(struct section *others, const struct section *ours,
                     const struct file_identity *file, struct diag *diag)
{
    struct section both = { 0 };

    for (size_t i = 0; i < ours->functions.count; i++)
        VEC_PUSH(both.functions, ours->functions.items[i]);
    for (size_t i = 0; i < others->functions.count; i++)
        VEC_PUSH(both.functions, others->functions.items[i]);
    section_finish(&both);
    if (both.functions.count > MAX(ours->functions.count, others->functions.count)) {
        both.lines.table = ours->lines.table;
        struct counted_functions joined = functions_of(&both, file, diag);
        size_t *of_ours = indexes_of(&joined, &both, ours);
        size_t *of_others = indexes_of(&joined, &both, others);
        const struct function **counterparts = xcalloc(joined.count, sizeof *counterparts);

        for (size_t i = ours->functions.count; i-- > 0;)
            counterparts[of_ours[i]] = &ours->functions.items[i];
        for (size_t i = 0; i < others->functions.count; i++) {
            const struct function *counterpart = counterparts[of_others[i]];

            if (counterpart && !has_moved(&others->functions.items[i], counterpart)) {
                others->functions.items[i].line = counterpart->line;
                others->functions.items[i].name = counterpart->name;
                counterparts[of_others[i]] = NULL;
            }
        }
        VEC_SORT(others->functions, function_compare);
        free(counterparts);
        free(of_others);
        free(of_ours);
        counted_functions_free(&joined);
    }
    free(both.functions.items);
}
