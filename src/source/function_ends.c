#include "covfold/source/function_ends.h"

#include "covfold/model/function_names.h"
#include "covfold/model/languages.h"

struct text_line {
    size_t indentation;
    char first, last; /* NUL if the line is blank */
};

struct outline {
    VEC(struct text_line) lines;
};

static struct outline outline_of(struct span source)
{
    struct outline outline = { 0 };

    for (struct span line; span_take_field(&source, '\n', &line);) {
        struct span code = span_trim(line);
        struct text_line shape = { 0 };

        if (code.size > 0)
            shape = (struct text_line){ (size_t)(code.data - line.data), code.data[0],
                                        code.data[code.size - 1] };
        VEC_PUSH(outline.lines, shape);
    }
    return outline;
}

/* The last of the lines that are indented below `start`, or their closing bracket. 0 if the
 * indentation does not tell, as when `start` is the end of a long signature. */
static uint32_t end_by_indentation(const struct outline *outline, uint32_t start)
{
    if (start == 0 || start > outline->lines.count || !outline->lines.items[start - 1].first)
        return 0;
    const struct text_line *head = &outline->lines.items[start - 1];
    uint32_t end = start;

    for (uint32_t at = start; at < outline->lines.count; at++) {
        const struct text_line *line = &outline->lines.items[at];

        if (!line->first || line->first == '#' || line->first == '/')
            continue;
        bool closes = strchr("})]", line->first) != NULL;
        bool goes_on = line->first == '{' || (closes && (line->last == '{' || line->last == ':'));

        if (line->indentation > head->indentation ||
            (line->indentation == head->indentation && goes_on))
            end = at + 1;
        else if (closes && line->indentation == head->indentation)
            return at + 1;
        else
            break;
    }
    return end == start && head->last == '{' ? 0 : end;
}

static bool has_end(const struct function *function)
{
    return function->end_line > 0 && function->end_line >= function->line;
}

/* In C and C++ the names say which functions are nested, and the others need no text. */
static bool wants_source(const struct function *function, bool is_c)
{
    struct span name = name_span(function->name);

    return !has_end(function) &&
           (!(is_c || span_starts_with(name, SPAN("_Z"))) || name_is_local(name));
}

bool function_ends_want_source(const struct file *file)
{
    bool is_c = language_is_c(name_span(&file->path));

    if (language_is_bytecode(name_span(&file->path)))
        return false;
    for (size_t i = 0; i < file->functions.count; i++)
        if (wants_source(&file->functions.items[i], is_c))
            return true;
    return false;
}

static void end_by_source(struct function *functions, size_t count, bool is_c, struct span source)
{
    struct outline outline = { 0 };
    uint32_t start = 0, end = 0;

    for (size_t i = 0; i < count && source.size > 0; i++) {
        if (!wants_source(&functions[i], is_c))
            continue;
        if (outline.lines.count == 0)
            outline = outline_of(source);
        if (functions[i].line != start)
            end = end_by_indentation(&outline, start = functions[i].line);
        functions[i].end_line = end;
    }
    free(outline.lines.items);
}

static bool is_anonymous(const struct function *function)
{
    struct span name = name_span(function->name);

    return span_starts_with(name, SPAN("(anonymous_")) ||
           span_starts_with(name, SPAN("anonymous_")) || span_equal(name, SPAN("<anonymous>"));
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
    return is_anonymous(function) && !is_anonymous(outer) &&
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

    if (!language_is_bytecode(name_span(&file->path)))
        end_by_source(functions, count, language_is_c(name_span(&file->path)), source);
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
