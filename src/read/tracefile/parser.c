/* Takes each part of a chunk the fastest way that fits: as a repeat, by the scanner, or by the
 * grammar. */
#include "grammar.h"

struct parser *parser_new(struct diag *diag, struct project *project, struct coverage *coverage,
                          const struct scanner *scanner, struct repeats *repeats)
{
    struct parser *parser = xcalloc(1, sizeof *parser);

    parser->diag = diag;
    parser->project = project;
    parser->coverage = coverage;
    parser->scanner = scanner;
    parser->repeats = repeats;
    return parser;
}

void parser_free(struct parser *parser)
{
    buffer_free(&parser->test);
    buffer_free(&parser->path);
    draft_free(&parser->draft);
    functions_free(&parser->functions);
    free(parser->bazel_branches.items);
    free(parser->comparer.differences.items);
    free(parser);
}

/* Reads the FN and FNDA that have a short number and nothing to trim, and returns how many. */
static size_t read_plain_functions(struct parser *parser, struct lines lines)
{
    size_t i = 0;

    for (; i < lines.count; i++) {
        struct span record = line_at(lines, i);
        const char *end = span_end(record);
        bool is_declaration = span_take_prefix(&record, SPAN("FN:"));
        uint32_t number;
        if (!(is_declaration || span_take_prefix(&record, SPAN("FNDA:"))) || is_space(end[-1]) ||
            !scan_number(&record.data, ',', &number) || (is_declaration && number == 0))
            break;
        record = span_between(record.data, end);
        if (is_declaration)
            functions_declare(&parser->functions, &parser->draft, number, record);
        else
            functions_tally(&parser->functions, &parser->draft, number, record,
                            parser->place.line + i);
    }
    return i;
}

/* Shortens `lines` to what fits into `table`, which grows if it is full. */
static struct lines fit(struct lines lines, struct table *table, size_t record_size)
{
    if (table->count == table->capacity)
        table->items = vec_grow(table->items, &table->capacity, record_size);
    lines.count = MIN(lines.count, table->capacity - table->count);
    return lines;
}

/* Returns how many of the first lines the fast path has read. */
static size_t read_plain(struct parser *parser, struct lines lines)
{
    const struct scanner *scanner = parser->scanner;
    struct section *records = &parser->draft.records;
    size_t count = 0;

    switch (lines.text[lines.starts[0]]) {
    case 'D':
        lines = fit(lines, &records->lines.table, sizeof(struct line));
        count = scanner->read_lines(scanner, lines, records->lines.items + records->lines.count);
        records->lines.count += count;
        return count;
    case 'B':
        lines = fit(lines, &records->branches.table, sizeof(struct branch));
        count = scanner->read_branches(scanner, lines,
                                       records->branches.items + records->branches.count);
        records->branches.count += count;
        return count;
    default:
        return parser->may_hold_nul ? 0 : read_plain_functions(parser, lines);
    }
}

/* Finds the first lines of `text`: a few at a time, as what follows the section may not need it. */
static struct lines index_lines(struct parser *parser, struct span text)
{
    struct lines lines = { text.data, parser->starts, 0 };
    struct span line;

    lines.count = parser->scanner->index((struct span){ text.data, MIN(text.size, INDEX_STEP) },
                                         parser->starts + 1);
    if (lines.count == 0 && span_take_field(&text, '\n', &line))
        parser->starts[++lines.count] = (uint32_t)line.size + 1;
    return lines;
}

/* Reads the lines up to the end of the open section, and takes them from `rest`. */
static void read_section(struct parser *parser, struct span *rest)
{
    while (parser->in_section && rest->size > 0) {
        struct lines lines = index_lines(parser, *rest);

        while (parser->in_section && lines.count > 0) {
            size_t count = read_plain(parser, lines);
            if (count == 0)
                read_record(parser, line_at(lines, count++));
            parser->place.line += count;
            lines.starts += count;
            lines.count -= count;
        }
        *rest = span_after(*rest, lines.starts[0]);
    }
}

/* Returns how many lines it has taken. */
static size_t take_repeat(struct parser *parser, struct span *rest, const struct section_head *head)
{
    struct repeat repeat = repeats_expect(parser->repeats, head, &parser->comparer);

    return repeat.sum && repeat_compare(&repeat, rest) && repeat_is_whole(&repeat)
               ? repeat_add(&repeat, head->input)
               : 0;
}

/* Takes a line that is outside any section, and the section that it opens. One that only repeats
 * another with new counts is not parsed. */
static void read_next(struct parser *parser, struct span *rest)
{
    struct span start = *rest, record;

    span_take_field(rest, '\n', &record);
    struct section_head head = { record, buffer_span(&parser->test), parser->place.file };
    bool may_repeat = parser->repeats && !parser->may_hold_nul &&
                      span_take_prefix(&head.path, SPAN("SF:")) && !is_space(span_end(record)[-1]);
    uint64_t messages = diag_total(parser->diag), first_line = parser->place.line;
    struct span after = start;
    size_t lines = may_repeat ? take_repeat(parser, &after, &head) : 0;

    if (lines > 0) {
        parser->began_section = true;
        parser->place.line += lines;
        *rest = after;
        return;
    }
    read_record(parser, record);
    parser->place.line++;
    read_section(parser, rest);
    head.test = buffer_span(&parser->test);
    if (may_repeat && diag_total(parser->diag) == messages)
        repeats_offer(parser->repeats, span_between(start.data, rest->data),
                      parser->place.line - first_line, &head);
}

/* A last line without its LF may have lost digits too, so only end_of_record is believed there. */
static void end_input(struct parser *parser, const struct chunk *chunk)
{
    struct span stub = pass_section_ends(parser, chunk->stub);
    bool has_stub = stub.size > 0 && stub.data[0] != '#';

    parser->place.line -= chunk->stub.size == 0;
    if (chunk->failure)
        diag_error(parser->diag, FAULT_CORRUPT, parser->place, "cannot read on: %s",
                   chunk->failure);
    else if (parser->in_section)
        diag_error(parser->diag, FAULT_CORRUPT, parser->place,
                   "the input is cut off: the section of %s has no end_of_record",
                   buffer_string(&parser->path));
    else if (has_stub)
        diag_error(parser->diag, FAULT_CORRUPT, parser->place,
                   "the input is cut off in the middle of a line");
    close_section(parser);
}

bool parser_read(struct parser *parser, const struct chunk *chunk)
{
    parser->place = (struct place){ chunk->input, chunk->first_line };
    parser->may_hold_nul = chunk->may_hold_nul;
    parser->began_section = false;
    parser->functions.borrows = !chunk->continues;
    buffer_set(&parser->test, buffer_span(&chunk->test));
    struct span rest = chunk->text;

    assert(rest.size == 0 || span_ends_with(rest, SPAN("\n")));
    read_section(parser, &rest);
    while (rest.size > 0)
        read_next(parser, &rest);
    if (chunk->is_last)
        end_input(parser, chunk);
    functions_compact(&parser->functions);
    draft_compact(&parser->draft);
    return parser->began_section;
}
