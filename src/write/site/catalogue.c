#include "catalogue.h"

#include "covfold/base/gzip.h"

/* Of a symbol without LLVM's "FILE:" and a clone's ".isra.0", as script/symbols.js takes it. */
static uint32_t sum_of(struct span symbol)
{
    const char *colon = span_find_last(symbol, SPAN(":"));

    symbol = span_between(colon ? colon + 1 : symbol.data, span_end(symbol));
    span_take_prefix(&symbol, span_starts_with(symbol, SPAN("__")) ? SPAN("_") : SPAN(""));
    const char *dot = memchr(symbol.data, '.', symbol.size);

    if (dot && !memchr(symbol.data, '$', symbol.size)) /* Rust's older symbols have both */
        symbol = span_between(symbol.data, dot);
    return gzip_crc(symbol);
}

static const uint32_t *sum_symbols(struct arena *arena, const struct function_group *group)
{
    if (span_equal(name_span(group->instances->record->name), group->instances->name))
        return NULL;
    uint32_t *sums = arena_alloc(arena, group->called.found * sizeof *sums);

    for (size_t i = 0; i < group->called.found; i++)
        sums[i] = sum_of(name_span(group->instances[i].record->name));
    return sums;
}

struct file_catalogue catalogue_file(struct arena *arena, const struct tree_node *file,
                                     const struct function_groups *groups)
{
    struct file_catalogue catalogue = { arena_alloc(arena, groups->count * sizeof *catalogue.items),
                                        groups->count };

    for (size_t i = 0; i < groups->count; i++) {
        const struct function_group *group = &groups->items[i];
        bool is_models = group->label.data == group->instances[0].name.data;

        catalogue.items[i] = (struct catalogued){
            .file = file,
            .label = is_models ? group->label.data : arena_copy(arena, group->label),
            .symbols = sum_symbols(arena, group),
            .calls = group->calls,
            .label_size = (uint32_t)group->label.size,
            .line = group->line,
            .missed_lines = (uint32_t)(group->lines.found - group->lines.hit),
            .lines = (uint32_t)group->lines.found,
            .complexity = group->complexity,
            .risk = (float)function_risk(group),
            .instances = (uint32_t)group->called.found,
        };
    }
    return catalogue;
}
