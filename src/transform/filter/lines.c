/* The filters that go by what a line says. */
#include <inttypes.h>

#include "c_code.h"
#include "filtered_file.h"

/* Returns whether the line is to stay. */
static bool report_reached(const struct filtered_file *target, const struct line *line)
{
    diag_error(target->diag, FAULT_UNREACHABLE,
               (struct place){ target->file->path.text, line->number },
               "this line is marked as unreachable, but its count is %" PRIu64, line->count);
    return !target->options->settings.drop_hit_unreachable;
}

static void filter_unreachable(struct filtered_file *target, const struct line_set *marked)
{
    const struct section *kept = &target->kept;
    struct line_set unreached = { 0 };

    for (size_t i = 0; i < marked->ranges.count; i++) {
        struct line_range range = marked->ranges.items[i];
        uint64_t from = range.first;

        for (size_t at = section_seek_line(kept, range.first);
             at < kept->lines.count && kept->lines.items[at].number <= range.last; at++) {
            const struct line *line = &kept->lines.items[at];

            if (line->count > 0 && report_reached(target, line)) {
                line_set_add(&unreached, (uint32_t)from, line->number - 1);
                from = line->number + UINT64_C(1);
            }
        }
        if (from <= range.last)
            line_set_add(&unreached, (uint32_t)from, range.last);
    }
    filter_exclude(target, &unreached, DROP_FUNCTIONS);
    line_set_free(&unreached);
}

void filter_marked(struct filtered_file *target, const struct line_set marked[MARKERS])
{
    filter_exclude(target, &marked[MARKER_ALL], DROP_FUNCTIONS);
    section_drop(&target->kept, &marked[MARKER_BRANCHES], DROP_BRANCHES);
    if (marked[MARKER_EXCEPTIONS].ranges.count > 0)
        filter_exceptions(target, &marked[MARKER_EXCEPTIONS]);
    filter_unreachable(target, &marked[MARKER_UNREACHABLE]);
}

void filter_omitted_lines(struct filtered_file *target, const struct patterns *patterns)
{
    struct line_set omitted = { 0 };

    for (uint32_t number = 1; outline_has_line(target->text, number); number++)
        if (patterns_match(patterns, line_text(target->text, number)))
            line_set_add(&omitted, number, number);
    filter_exclude(target, &omitted, DROP_LINES);
    line_set_free(&omitted);
}

void filter_beyond_end(struct filtered_file *target)
{
    struct section *kept = &target->kept;
    uint32_t length = (uint32_t)target->text->lines.count;

    if (target->options->on[FILTER_RANGE]) {
        struct line_set beyond = { 0 };

        line_set_add(&beyond, length + 1, UINT32_MAX);
        section_drop(kept, &beyond, DROP_FUNCTIONS);
        line_set_free(&beyond);
    } else if (section_last_line(kept) > length) {
        diag_warn(target->diag, FAULT_RANGE, (struct place){ target->file->path.text, 0 },
                  "the source ends on line %" PRIu32 " but the data goes on to line %" PRIu32
                  "; it may have changed (--filter range drops the excess)",
                  length, section_last_line(kept));
    }
}

/* "};" and "});" may end a statement, so they count only where they did not run. */
static bool is_closing_brace(struct span text, uint64_t count)
{
    if (!span_take_char(&text, '}'))
        return false;
    struct span rest = span_trim(text);

    span_take_char(&rest, ')');
    return text.size == 0 || (count == 0 && span_equal(span_trim(rest), SPAN(";")));
}

/* `previous` is the last line that stayed, or NULL. */
static bool brace_tells_nothing(const struct filtered_file *target, const struct line *line,
                                const char *brace, const struct line *previous)
{
    const struct line *deleted =
        target->file->after_deleted.count == 0
            ? NULL
            : bsearch(line, target->file->after_deleted.items, target->file->after_deleted.count,
                      sizeof *line, line_compare);

    previous = deleted ? deleted : previous;
    if (line->count > 0)
        return previous && previous->count == line->count;

    /* The brace of an empty function may be all that says that it never ran. */
    const char *head = c_head_of_empty_function(target->text, brace);

    return !head ||
           (previous && previous->count > 0 && outline_has_line(target->text, previous->number) &&
            span_end(line_code(target->text, previous->number)) > head);
}

static bool is_noncode(const struct filtered_file *target, const struct line *line,
                       const struct line *previous)
{
    const bool *on = target->options->on;
    struct span text = line_code(target->text, line->number);

    if (!outline_has_line(target->text, line->number))
        return false;
    if (text.size == 0)
        return on[FILTER_BLANK] && (line->count == 0 || target->options->settings.drop_hit_blanks);
    if (!target->code)
        return false;
    if (is_closing_brace(text, line->count))
        return on[FILTER_BRACE] && brace_tells_nothing(target, line, text.data, previous);
    return on[FILTER_DIRECTIVE] && line_kind(target->text, line->number) == LINE_DIRECTIVE &&
           *text.data == '#';
}

void filter_noncode_lines(struct filtered_file *target)
{
    struct section *section = &target->kept;
    struct line *lines = section->lines.items;
    struct line_set initializers = { 0 }, branching = { 0 };
    size_t kept = 0;

    if (target->code && target->options->on[FILTER_INITIALIZER])
        for (size_t i = 0; i < target->code->initializers.count; i++)
            line_set_add(&initializers, target->code->initializers.items[i].first,
                         target->code->initializers.items[i].last);
    for (size_t i = 0; i < section->branches.count; i++)
        line_set_add(&branching, section->branches.items[i].line, section->branches.items[i].line);

    for (size_t i = 0; i < section->lines.count; i++) {
        bool noncode = is_noncode(target, &lines[i], kept > 0 ? &lines[kept - 1] : NULL) ||
                       line_set_has(&initializers, lines[i].number);

        if (!noncode || line_set_has(&branching, lines[i].number))
            lines[kept++] = lines[i];
    }
    table_shrink(&section->lines.table, kept);
    line_set_free(&initializers);
    line_set_free(&branching);
}
