#include "symbols.h"

#include "../extent.h"

typedef VEC(struct symbol *) symbol_list;

static struct symbol *symbol_for(struct symbols *symbols, uint64_t reference)
{
    return name_intern(&symbols->by_reference, &symbols->arena, reference_bytes(&reference),
                       sizeof(struct symbol), NULL);
}

static bool is_unused(const struct function_record *record)
{
    return record->hash == 0 && record_is_placeholder(record);
}

/* A program has one record for a name: the first, or the first of a unit that uses the function. */
static bool pick_records(struct symbols *symbols, const struct program *program,
                         symbol_list *picked)
{
    struct cursor section = cursor_over(program->image.functions);

    while (section.rest.size > 0) {
        struct function_record record = take_function_record(&section);
        struct symbol *symbol = symbol_for(symbols, record.name);

        if (symbol->program != program)
            VEC_PUSH(*picked, symbol);
        if (symbol->program != program || (is_unused(&symbol->record) && !is_unused(&record)))
            symbol->record = record;
        symbol->program = program;
    }
    return !section.overrun;
}

/* Returns false if the record is damaged. */
static bool describe(struct definition *definition, const struct program *program,
                     const struct function_record *record)
{
    const struct unit *unit = program_unit(program, record);
    struct cursor files = cursor_over(record->bytes);

    *definition = (struct definition){ *record, unit,
                                       .has_run = program_has_run(program) && !program->is_outdated,
                                       .is_placeholder = record_is_placeholder(record) };
    for (uint32_t left = unit ? take_count(&files) : 0; left > 0; left--) {
        const struct source *source = unit->files[take_below(&files, unit->file_count)].source;

        if (!source)
            return false;
        definition->home = definition->home ? definition->home : source;
        definition->files = (definition->files + (uintptr_t)source) * 0x9E3779B97F4A7C15;
        definition->files ^= definition->files >> 32;
        definition->is_wanted |= source->is_wanted;
    }
    if (definition->home && program->is_outdated)
        definition->is_wanted = program_tells_of(program, definition->home);
    return definition->home;
}

static void keep_definition(struct symbols *symbols, struct symbol *symbol,
                            const struct definition *added)
{
    struct definition **link = &symbol->definitions;

    for (; *link; link = &(*link)->next) {
        if ((*link)->record.hash == added->record.hash && (*link)->files == added->files &&
            (*link)->is_placeholder == added->is_placeholder) {
            (*link)->has_run |= added->has_run;
            return;
        }
    }
    *link = arena_alloc(&symbols->arena, sizeof **link);
    **link = *added;
    if (!symbol->is_wanted)
        VEC_PUSH(symbols->wanted, symbol);
    symbol->is_wanted = true;
}

static void add_runs(struct symbols *symbols, const struct program *program,
                     const struct function_runs *runs)
{
    struct symbol *symbol = symbol_for(symbols, runs->name);
    const struct source *home =
        symbol->program == program && !program->runs.twin ? symbol->home : NULL;
    /* Any other is a copy of the first: a header's, or one that rustc has made to inline. */
    bool is_unmapped =
        symbol->counted_in == program && home && home->file->is_c && is_main_source(home->file);
    struct tally **link = &symbol->tallies;

    symbol->counted_in = program;
    for (; *link; link = &(*link)->next) {
        if ((*link)->home == home && (*link)->is_unmapped == is_unmapped &&
            runs_are_alike(&(*link)->runs, runs)) {
            runs_add(&(*link)->runs, runs);
            return;
        }
    }
    *link = arena_alloc(&symbols->arena, sizeof **link);
    **link = (struct tally){ *runs, home, is_unmapped, NULL };
}

void symbols_add_program(struct symbols *symbols, struct program *program)
{
    symbol_list picked = { 0 };
    bool is_sound = pick_records(symbols, program, &picked);
    size_t functions =
        program->runs.counters && !program->is_outdated ? runs_function_count(program) : 0;

    for (size_t i = 0; is_sound && i < picked.count; i++) {
        struct symbol *symbol = picked.items[i];
        struct definition definition;

        is_sound = describe(&definition, program, &symbol->record);
        symbol->home = definition.home;
        if (is_sound && definition.is_wanted)
            keep_definition(symbols, symbol, &definition);
    }
    for (size_t i = 0; is_sound && i < functions; i++) {
        struct function_runs runs;

        if ((is_sound = runs_of_function(program, i, &runs)))
            add_runs(symbols, program, &runs);
    }
    program->is_damaged = !is_sound;
    free(picked.items);
}

void symbols_free(struct symbols *symbols, unsigned workers)
{
    for (unsigned i = 0; symbols->names && i < workers; i++)
        arena_free(&symbols->names[i]);
    free(symbols->names);
    free(symbols->wanted.items);
    name_set_free(&symbols->by_reference);
    arena_free(&symbols->arena);
}
