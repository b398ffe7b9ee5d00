#include "covfold/source/function_ends.h"

#include "covfold/model/function_names.h"
#include "covfold/source/structure.h"

static bool has_end(const struct function *function)
{
    return function->end_line > 0 && function->end_line >= function->line;
}

/* In C and C++ the names say which functions are nested, and the others need no text. */
static bool wants_source(const struct function *function, const struct language *language)
{
    struct span name = name_span(function->name);
    bool is_c = language_has(language, LANGUAGE_C_FAMILY) || span_starts_with(name, SPAN("_Z"));

    return !has_end(function) && !language_has(language, LANGUAGE_BYTECODE) &&
           (!is_c || name_is_local(name));
}

bool function_ends_want_source(const struct file *file)
{
    const struct language *language = language_of(name_span(&file->path));

    for (size_t i = 0; i < file->functions.count; i++)
        if (wants_source(&file->functions.items[i], language))
            return true;
    return false;
}

static void end_by_source(struct function *functions, size_t count, const struct language *language,
                          struct span source)
{
    struct outline outline = { 0 };
    struct structure structure = { 0 };

    for (size_t i = 0; i < count; i++) {
        if (!wants_source(&functions[i], language))
            continue;
        if (!structure.lines) {
            outline_build(&outline, language ? language : &likely_language, source);
            structure_build(&structure, &outline);
        }
        if (outline_has_line(&outline, functions[i].line))
            functions[i].end_line = structure.lines[functions[i].line].end;
    }
    structure_free(&structure);
    outline_free(&outline);
}

/* `outer` is the last function before it that is not nested. */
static bool seems_nested(const struct function *function, const struct function *outer,
                         const struct section *section)
{
    struct span name = name_span(function->name);

    if (has_end(outer))
        return function->line <= outer->end_line;
    if (name_is_local(name) ||
        (span_take_prefix(&name, name_span(outer->name)) && span_take_char(&name, '.') &&
         name.size > 0 && !is_digit(*name.data)))
        return true;
    /* Methods may be anonymous too, but a callback starts within a statement. */
    size_t at = section_seek_line(section, function->line);
    return name_is_anonymous(name_span(function->name)) &&
           !name_is_anonymous(name_span(outer->name)) &&
           (outer->calls > 0 || function->calls == 0) && at < section->lines.count &&
           section->lines.items[at].number == function->line;
}

/* A nested function keeps the lines that ran as often as it did, and not as the outer one did. */
static uint32_t end_by_counts(const struct function *function, const struct function *outer,
                              const struct section *section, uint32_t next_start)
{
    uint32_t end = function->line;

    for (size_t at = section_seek_line(section, end);
         at < section->lines.count && section->lines.items[at].number < next_start; at++) {
        struct line line = section->lines.items[at];

        if (line.number > function->line &&
            (line.count != function->calls || line.count == outer->calls))
            break;
        end = line.number;
    }
    return end;
}

/* Ends those of `functions` that have no end yet on the last line of code before index `limit`. */
static void end_before(struct function *functions, size_t count, const struct section *section,
                       size_t limit)
{
    uint32_t last = limit > 0 ? section->lines.items[limit - 1].number : 0;

    for (size_t i = 0; i < count; i++)
        if (!has_end(&functions[i]))
            functions[i].end_line = MAX(functions[i].line, last);
}

void functions_estimate_ends(struct function *functions, size_t count, const struct file *file,
                             struct span source)
{
    const struct section *section = file->all;
    size_t outer = 0;

    if (source.size > 0)
        end_by_source(functions, count, language_of(name_span(&file->path)), source);
    for (size_t i = 1; i < count; i++) {
        struct function *function = &functions[i];

        if (function->line == functions[outer].line)
            continue;
        if (!seems_nested(function, &functions[outer], section)) {
            end_before(&functions[outer], i - outer, section,
                       section_seek_line(section, function->line));
            outer = i;
        } else if (!has_end(function)) {
            function->end_line = end_by_counts(function, &functions[outer], section,
                                               i + 1 < count ? function[1].line : UINT32_MAX);
        }
    }
    if (count > 0)
        end_before(&functions[outer], count - outer, section, section->lines.count);
}
