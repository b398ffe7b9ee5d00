/* A record has only the MD5 of its function's name. The names are in a section of their own, in a
 * compressed run for each translation unit. */
#include "covfold/base/parallel.h"
#include "symbols.h"

#define NAME_SEPARATOR '\1'

struct naming {
    const struct symbols *symbols;
    VEC(struct packed) runs;
    struct buffer *scratch; /* by worker */
};

/* Programs that share a library share its runs. */
static void list_runs(struct naming *naming, const struct program *program, struct name_set *seen,
                      struct arena *arena)
{
    struct cursor section = cursor_over(program->image.names);

    while (section.rest.size > 0) {
        if (span_take_char(&section.rest, '\0'))
            continue;
        struct packed run = take_packed(&section);
        struct name key = name_key(run.bytes);

        if (section.overrun || name_set_find(seen, &key))
            continue;
        name_set_add(seen, memcpy(arena_alloc(arena, sizeof key), &key, sizeof key));
        VEC_PUSH(naming->runs, run);
    }
}

static int compare_sizes(const void *a, const void *b)
{
    return COMPARE(((const struct packed *)b)->bytes.size, ((const struct packed *)a)->bytes.size);
}

/* A damaged run leaves its symbols without names, which is reported where one is needed. */
static void read_run(void *context, size_t index, unsigned worker)
{
    const struct naming *naming = context;
    const struct symbols *symbols = naming->symbols;
    struct span rest, text;

    if (!unpack(naming->runs.items[index], &naming->scratch[worker], &rest))
        return;
    while (span_take_field(&rest, NAME_SEPARATOR, &text)) {
        uint64_t reference = reference_to(text);
        struct symbol *symbol = name_set_get(&symbols->by_reference, reference_bytes(&reference));

        if (symbol && symbol->is_wanted && !symbol->name && fits_tracefile(text))
            symbol->name = name_copy(&symbols->names[worker],
                                     &(struct name){ text.data, .size = (uint32_t)text.size });
    }
}

void symbols_find_names(struct symbols *symbols, const struct llvm_build *build)
{
    const struct runtime *rt = build->rt;
    struct naming naming = { symbols, .scratch = xcalloc(rt->threads, sizeof *naming.scratch) };
    struct name_set seen = { 0 };
    struct arena keys = { 0 };

    symbols->names = xcalloc(rt->threads, sizeof *symbols->names);
    for (size_t i = 0; i < build->programs.count; i++)
        if (!build->programs.items[i].is_left_out)
            list_runs(&naming, &build->programs.items[i], &seen, &keys);
    VEC_SORT(naming.runs, compare_sizes);
    parallel_for(rt, NULL, naming.runs.count, read_run, &naming);
    for (unsigned i = 0; i < rt->threads; i++)
        buffer_free(&naming.scratch[i]);
    free(naming.scratch);
    free(naming.runs.items);
    name_set_free(&seen);
    arena_free(&keys);
}
