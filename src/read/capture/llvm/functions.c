/* Counts the regions of each function, and makes the records of each source of them. */
#include "covfold/base/parallel.h"
#include "decisions.h"
#include "symbols.h"

enum { SYMBOLS_A_TASK = 64 };

struct worker {
    unsigned index;
    struct input input;
    struct mapping mapping;
    struct buffer sums;
    VEC(const struct definition *) added; /* of one symbol */
    const struct definition *definition;  /* that is being added */
    bool is_variant;                      /* an earlier one has its files, but other regions */
    struct region_sums of_variant;
    segment_list segments;
    struct decision_list decisions;
};

struct counting {
    struct llvm_build *build;
    struct symbols symbols;
    struct worker *workers;
};

static bool is_at_home(const struct tally *tally, const struct definition *definition)
{
    return !tally->home || (tally->home == definition->home && !tally->is_unmapped);
}

/* The first tally with the definition's hash; its own, if it has one. */
static const struct tally *tally_for(const struct symbol *symbol,
                                     const struct definition *definition)
{
    const struct tally *found = NULL;

    for (const struct tally *tally = symbol->tallies; tally; tally = tally->next)
        if (tally->runs.hash == definition->record.hash &&
            (!found || (!is_at_home(found, definition) && is_at_home(tally, definition))))
            found = tally;
    return found;
}

enum whose { OWN_RUNS, POOLED_RUNS };

/* Gives the regions the counts of the tallies that are like `first`. `sum` lasts until the next
 * call. */
static bool count_by(struct worker *worker, const struct symbol *symbol, const struct tally *first,
                     enum whose whose, struct function_runs *sum)
{
    size_t counters_size = first->runs.counter_count * sizeof *sum->counters;
    char *room = buffer_room(&worker->sums, counters_size + first->runs.bits_size);

    *sum = first->runs;
    sum->counters = memset(room, 0, counters_size + sum->bits_size);
    sum->bits = room + counters_size;
    /* Pooled bits might show a condition to matter that no run of this function did. */
    struct function_runs counters = *sum;

    counters.bits_size = 0;

    for (const struct tally *tally = symbol->tallies; tally; tally = tally->next) {
        bool is_own = is_at_home(tally, worker->definition);

        if (runs_are_alike(&tally->runs, sum) && (is_own || whose == POOLED_RUNS))
            runs_add(is_own ? sum : &counters, &tally->runs);
    }
    return mapping_count(&worker->mapping, sum->counters, sum->counter_count);
}

static bool has_namesakes(const struct symbol *symbol, const struct definition *definition)
{
    for (const struct tally *tally = symbol->tallies; tally; tally = tally->next)
        if (tally->runs.hash == definition->record.hash && !is_at_home(tally, definition))
            return true;
    return false;
}

/* Since more runs only add to counts, the same number means the same regions. */
static size_t regions_that_ran(const struct mapping *mapping)
{
    size_t count = 0;

    for (size_t i = 0; i < mapping->regions.count; i++)
        count += (size_t)(mapping->regions.items[i].count > 0) +
                 (mapping->regions.items[i].false_count > 0);
    return count;
}

/* llvm-cov pools the counters of all functions with one name and hash, such as the `main`s of two
 * programs. So does covfold, unless that would show code as run that never did. */
static bool count_regions(struct worker *worker, const struct symbol *symbol,
                          const struct tally *tally, struct ways_taken *ways)
{
    struct function_runs runs;

    if (!count_by(worker, symbol, tally, OWN_RUNS, &runs))
        return false;
    if (has_namesakes(symbol, worker->definition)) {
        size_t own_hits = regions_that_ran(&worker->mapping);

        count_by(worker, symbol, tally, POOLED_RUNS, &runs);
        if (regions_that_ran(&worker->mapping) != own_hits)
            count_by(worker, symbol, tally, OWN_RUNS, &runs);
    }
    *ways = (struct ways_taken){ { runs.bits, runs.bits_size }, runs.is_of_18 };
    return true;
}

static struct source *source_of(const struct worker *worker, size_t file)
{
    return worker->definition->unit->files[worker->mapping.files.items[file]].source;
}

/* Keeps the regions that llvm_add_function() needs: not a branch that has no counter.
 * Returns the function's calls. */
static uint64_t add_regions(struct worker *worker)
{
    region_list *regions = &worker->mapping.regions;
    const struct llvm_region *first = NULL;
    size_t kept = 0;

    for (size_t i = 0; i < regions->count; i++) {
        struct llvm_region *region = &regions->items[i];
        const struct region_terms *terms = &worker->mapping.terms.items[i];
        struct source *source = source_of(worker, region->file);

        if (region->kind < REGION_BRANCH &&
            program_tells_of(worker->definition->unit->program, source) &&
            (!worker->is_variant || region->file == 0))
            region_sums_add(
                worker->is_variant ? &worker->of_variant : &source->regions[worker->index], region);
        if (region->kind < REGION_BRANCH && !first)
            first = &regions->items[kept];
        region->arms[0] = terms->count ? ARM_LIVE : ARM_DEAD;
        region->arms[1] = terms->false_count ? ARM_LIVE : ARM_DEAD;
        if (region->kind < REGION_BRANCH || terms->count || terms->false_count)
            regions->items[kept++] = *region;
    }
    regions->count = kept;
    return first ? first->count : 0;
}

/* llvm-cov takes the path of a static function's file off its name, where that is the whole path.
 */
static struct span shown_name(const struct symbol *symbol, const struct worker *worker)
{
    struct span name = name_span(symbol->name), rest = name;
    struct span path = worker->definition->unit->files[worker->mapping.files.items[0]].spelling;

    return span_take_prefix(&rest, path) && rest.size > 1 && !is_word_char(*rest.data)
               ? span_after(rest, 1)
               : name;
}

static void add_function(struct worker *worker, const struct symbol *symbol,
                         const struct tally *tally)
{
    const struct definition *definition = worker->definition;
    struct source *home = (struct source *)definition->home;
    struct ways_taken ways = { 0 };

    worker->input.name = definition->unit->program->path;
    if (!symbol->name ||
        !mapping_decode(&worker->mapping, &definition->record, definition->unit->file_count) ||
        (tally && !count_regions(worker, symbol, tally, &ways)) ||
        !decisions_judge(&worker->mapping, ways, &worker->decisions)) {
        input_error(&worker->input, FAULT_CORRUPT, 0, DAMAGED_MAPPING);
        return;
    }
    struct function function = { .calls = add_regions(worker) };

    for (size_t i = 0; definition->unit->is_since_18 && i < worker->mapping.files.count; i++)
        if (!source_of(worker, i)->is_since_18)
            source_of(worker, i)->is_since_18 = true;
    /* Among the other's regions, its lines would take the counts of the innermost. */
    if (worker->is_variant)
        region_sums_flatten(&worker->of_variant, &worker->segments);
    if (!home->is_wanted)
        return;
    lock_briefly(&home->lock);
    if (worker->is_variant)
        llvm_add_lines(&worker->input, &home->draft, &worker->segments,
                       definition->unit->is_since_18);
    function.name = draft_borrow_name(&home->draft, shown_name(symbol, worker));
    llvm_add_function(&worker->input, &home->draft, function, &worker->mapping.regions,
                      &worker->decisions);
    pthread_mutex_unlock(&home->lock);
}

static bool was_called(const struct symbol *symbol, const struct definition *definition)
{
    for (const struct tally *tally = symbol->tallies; tally; tally = tally->next)
        if (tally->runs.hash == definition->record.hash && tally->runs.counters[0] > 0)
            return true;
    return false;
}

/* One that was added with its list of files, and if possible its hash; or NULL. */
static const struct definition *added_like(const struct worker *worker,
                                           const struct definition *definition)
{
    const struct definition *found = NULL;

    for (size_t i = 0; i < worker->added.count; i++)
        if (worker->added.items[i]->files == definition->files &&
            (!found || found->record.hash != definition->record.hash))
            found = worker->added.items[i];
    return found;
}

static bool has_its_home(const struct worker *worker, const struct definition *definition)
{
    for (size_t i = 0; i < worker->added.count; i++)
        if (worker->added.items[i]->home == definition->home)
            return true;
    return false;
}

/* Clang puts only the base name of its file before a static function's. */
static void warn_of_unmapped(const struct worker *worker, const struct symbol *symbol)
{
    for (const struct tally *tally = symbol->tallies; tally && symbol->name; tally = tally->next)
        if (tally->is_unmapped)
            diag_warn(worker->input.diag, FAULT_MISMATCH,
                      (struct place){ .file = tally->home->file->from_top },
                      "a program has two functions called %s, and the linker has kept the lines of "
                      "only this file's; rename one of them",
                      symbol->name->text);
}

static void add_definition(struct worker *worker, const struct symbol *symbol,
                           const struct definition *definition)
{
    worker->definition = definition;
    worker->is_variant = added_like(worker, definition);
    VEC_PUSH(worker->added, definition);
    add_function(worker, symbol, tally_for(symbol, definition));
}

/* As llvm-cov does, takes the first definition with each list of files. Where the name has runs, it
 * must have their hash; and a placeholder does not stand for a function that was called. Unlike
 * llvm-cov, also takes one that was compiled otherwise and called. */
static void add_symbol(struct worker *worker, const struct symbol *symbol)
{
    worker->added.count = 0;
    warn_of_unmapped(worker, symbol);
    for (const struct definition *it = symbol->definitions; it; it = it->next) {
        const struct definition *like = added_like(worker, it);

        if (like && (like->record.hash == it->record.hash || !was_called(symbol, it)))
            continue;
        if ((!symbol->tallies || tally_for(symbol, it)) &&
            !(it->is_placeholder && was_called(symbol, it)))
            add_definition(worker, symbol, it);
    }
    /* That would lose the `main` of a program that never ran. */
    for (const struct definition *it = symbol->definitions; it; it = it->next)
        if (!it->has_run && !has_its_home(worker, it))
            add_definition(worker, symbol, it);
}

static void add_symbols(void *context, size_t task, unsigned worker)
{
    const struct counting *counting = context;
    size_t end = MIN((task + 1) * SYMBOLS_A_TASK, counting->symbols.wanted.count);

    for (size_t i = task * SYMBOLS_A_TASK; i < end; i++)
        add_symbol(&counting->workers[worker], counting->symbols.wanted.items[i]);
}

/* A source that is not wanted is still named, for the notes on what is left out. */
static void add_source(void *context, size_t index, unsigned number)
{
    const struct counting *counting = context;
    const struct llvm_build *build = counting->build;
    struct worker *worker = &counting->workers[number];
    struct source *source = build->sources.in_order.items[index];

    worker->input.name = source->file->from_top;
    for (unsigned i = 1; i < build->rt->threads; i++)
        region_sums_move(source->regions, &source->regions[i]);
    region_sums_flatten(source->regions, &worker->segments);
    llvm_add_lines(&worker->input, &source->draft, &worker->segments, source->is_since_18);
    llvm_finish(&source->draft, (struct dead_arms){ .most = SIZE_MAX });
    if (!source->is_wanted || !section_is_empty(&source->draft.records))
        coverage_add(build->coverage, &source->draft,
                     (struct section_origin){ source->file, span_of(build->test_name),
                                              build->programs.items->path });
    draft_free(&source->draft);
}

static int compare_work(const void *left, const void *right)
{
    const struct source *a = *(struct source *const *)left, *b = *(struct source *const *)right;

    return COMPARE(b->regions->count + section_size(&b->draft.records),
                   a->regions->count + section_size(&a->draft.records));
}

void build_add_records(struct llvm_build *build)
{
    const struct runtime *rt = build->rt;
    struct counting counting = { build, .workers = xcalloc(rt->threads, sizeof *counting.workers) };
    uint64_t size = 0;

    for (size_t i = 0; i < build->programs.count; i++) {
        struct program *program = &build->programs.items[i];

        if (!program->is_left_out)
            symbols_add_program(&counting.symbols, program);
        program_report_damage(program, rt->diag);
        size += program->image.functions.size;
    }
    for (unsigned i = 0; i < rt->threads; i++)
        counting.workers[i] = (struct worker){ i, .input = { rt->diag, .coverage = build->coverage,
                                                             .bytes_read = size } };
    symbols_find_names(&counting.symbols, build);
    parallel_for(rt, "capturing", howmany(counting.symbols.wanted.count, SYMBOLS_A_TASK),
                 add_symbols, &counting);
    VEC_SORT(build->sources.in_order, compare_work);
    parallel_for(rt, NULL, build->sources.in_order.count, add_source, &counting);
    for (unsigned i = 0; i < rt->threads; i++) {
        mapping_free(&counting.workers[i].mapping);
        buffer_free(&counting.workers[i].sums);
        decision_list_free(&counting.workers[i].decisions);
        free(counting.workers[i].added.items);
        free(counting.workers[i].segments.items);
    }
    free(counting.workers);
    symbols_free(&counting.symbols, rt->threads);
}
