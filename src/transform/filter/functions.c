/* The filters that drop whole functions. They go by file->all, so that a function's body is found
 * even if a marker took its first line. */
#include "c_code.h"
#include "covfold/model/function_names.h"
#include "filtered_file.h"

/* The functions that start on one line. */
struct definition {
    const struct function *aliases;
    size_t count;
    struct line_range lines; /* the last is 0 if it is unknown */
};

struct definitions {
    VEC(struct definition) list;
};

/* Ends each function on the last line of code before the next. A nested function does not end the
 * one around it, and its own end cannot be told. */
static void derive_end_lines(const struct section *all, struct definitions *definitions)
{
    size_t lines_before_next = all->lines.count;

    for (size_t i = definitions->list.count; i-- > 0;) {
        struct line_range *lines = &definitions->list.items[i].lines;
        size_t lines_before = section_seek_line(all, lines->first);

        if (name_is_local(name_span(definitions->list.items[i].aliases->name)))
            continue;
        if (lines->last == 0)
            lines->last = lines_before_next > lines_before
                              ? all->lines.items[lines_before_next - 1].number
                              : lines->first;
        lines_before_next = lines_before;
    }
}

static struct definitions definitions_of(const struct filtered_file *target)
{
    const struct section *all = target->file->all;
    struct definitions definitions = { 0 };
    bool lacks_an_end = false;

    for (size_t i = 0; i < all->functions.count;) {
        const struct function *first = &all->functions.items[i];
        struct definition definition = { first, 0, { first->line, 0 } };

        for (; i < all->functions.count && all->functions.items[i].line == first->line; i++) {
            definition.count++;
            if (all->functions.items[i].end_line >= first->line)
                definition.lines.last =
                    MAX(definition.lines.last, all->functions.items[i].end_line);
        }
        lacks_an_end |= definition.lines.last == 0;
        VEC_PUSH(definitions.list, definition);
    }
    if (lacks_an_end && target->derive_end_lines)
        derive_end_lines(all, &definitions);
    return definitions;
}

static bool has_matching_alias(const struct definition *definition, const struct patterns *names)
{
    bool matched = false;

    for (size_t i = 0; i < definition->count; i++)
        matched |= patterns_match(names, name_span(definition->aliases[i].name));
    return matched;
}

void filter_erased_functions(struct filtered_file *target, const struct patterns *names)
{
    struct definitions definitions = definitions_of(target);
    struct line_set bodies = { 0 }, endless = { 0 };

    for (size_t i = 0; i < definitions.list.count; i++) {
        const struct definition *definition = &definitions.list.items[i];
        struct line_range lines = definition->lines;

        if (!has_matching_alias(definition, names))
            continue;
        if (lines.last != 0) {
            line_set_add(&bodies, lines.first, lines.last);
        } else if (!line_set_has(&bodies, lines.first)) {
            line_set_add(&endless, lines.first, lines.first);
            diag_warn(target->diag, FAULT_UNSUPPORTED,
                      (struct place){ target->file->path.text, lines.first },
                      "function '%s' is erased, but its lines stay: its end line is unknown",
                      definition->aliases->name->text);
        }
    }
    filter_exclude(target, &bodies, DROP_FUNCTIONS);
    TABLE_DROP_IF(target->kept.functions, function, line_set_has(&endless, function->line));
    line_set_free(&bodies);
    line_set_free(&endless);
    free(definitions.list.items);
}

void filter_trivial_functions(struct filtered_file *target)
{
    uint64_t threshold = target->options->settings.trivial_threshold;
    struct definitions definitions = definitions_of(target);
    struct line_set bodies = { 0 };

    for (size_t i = 0; i < definitions.list.count; i++) {
        struct line_range lines = definitions.list.items[i].lines;

        if (lines.last != 0 && lines.last - lines.first + UINT64_C(1) < threshold &&
            c_is_trivial_function(target->text, lines))
            line_set_add(&bodies, lines.first, lines.last);
    }
    filter_exclude(target, &bodies, DROP_FUNCTIONS);
    line_set_free(&bodies);
    free(definitions.list.items);
}
