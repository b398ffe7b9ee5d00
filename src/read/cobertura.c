/* cobertura.c - reads what Cobertura says of lines, methods and branches:
 *
 *     coverage
 *       sources / source                         directories that file names start from
 *       packages / package / classes / class     filename
 *         methods / method                       name, signature, hits
 *           lines / line                         the class's lines, if it lists none of its own
 *         lines / line                           number, hits, condition-coverage="P% (k/n)"
 *           conditions / condition               coverage; only if condition-coverage is absent
 *
 * Rates, totals and the names of packages and classes are derived data, and are ignored. */

#include "covfold/base/path.h"
#include "formats.h"
#include "xml_input.h"

enum { MAX_SOURCES = 1000 };

struct row {
    uint64_t hits;
    struct fraction fraction;
};

/* The "k of n" of a file wait for the end of the package, to be summed by line: each <line> tells
 * of other branches than the rest, even where a lambda or a template instance repeats its number
 * in another class. */
struct source {
    struct name path;
    VEC(struct fraction) fractions;
};

struct reader {
    struct input *input;
    struct buffer text;
    struct draft draft;
    struct waiting_sources sources;
    bool is_own_report; /* whose methods each have a line, even in a file that has none */
    bool in_source, in_class, in_method, in_line;

    struct source *source; /* of the class */
    bool class_has_lines;
    VEC(struct row) method_rows; /* of the class, until it has lines */
    struct function method;      /* `line` is 0 until it has one */
    bool method_has_hits, method_has_start;
    struct row row;
    bool counts_conditions;
};

static struct place place_of(const struct reader *reader, const struct xml_input *xml)
{
    return (struct place){ reader->input->name, xml_line(xml) };
}

/* Some writers give counts as "3.0". */
static bool read_hits(struct reader *reader, struct xml_input *xml, uint64_t *hits)
{
    struct span rest = xml_value(xml, "hits");
    bool negative = span_take_char(&rest, '-');
    uint64_t fraction;

    if (!span_take_u64(&rest, hits) ||
        (span_take_char(&rest, '.') && !span_take_u64(&rest, &fraction)) || rest.size > 0)
        return xml_malformed(xml, "'hits' is missing or not a count");
    if (negative) {
        diag_warn(reader->input->diag, FAULT_NEGATIVE, place_of(reader, xml),
                  "a negative count is taken as 0");
        *hits = 0;
    }
    return true;
}

static void end_source(struct reader *reader, struct xml_input *xml)
{
    reader->in_source = false;
    if (reader->input->roots.count == MAX_SOURCES)
        xml_malformed(xml, "more than 1000 <source> elements");
    else
        input_add_root(reader->input, buffer_span(&reader->text));
}

static void start_class(struct reader *reader, struct xml_input *xml)
{
    struct span filename = xml_value(xml, "filename");

    reader->in_class = filename.size > 0 || xml_malformed(xml, "a <class> has no 'filename'");
    if (!reader->in_class)
        return;
    if (!path_is_uri(filename)) {
        path_normalise(&reader->text, filename);
        filename = buffer_span(&reader->text);
    }
    reader->source = waiting_source_at(&reader->sources, filename, sizeof(struct source));
    reader->class_has_lines = reader->is_own_report;
    reader->method_rows.count = 0;
}

static void add_row(struct reader *reader, const struct row *row)
{
    draft_compact(&reader->draft);
    VEC_PUSH(reader->draft.records.lines, (struct line){ row->hits, row->fraction.line });
    if (row->fraction.branches.found > 0)
        VEC_PUSH(reader->source->fractions, row->fraction);
}

static void end_class(struct reader *reader)
{
    for (size_t i = 0; !reader->class_has_lines && i < reader->method_rows.count; i++)
        add_row(reader, &reader->method_rows.items[i]);
    input_add(reader->input, &reader->draft, name_span(&reader->source->path));
    reader->in_class = reader->in_method = reader->in_line = false;
}

static int compare_fractions(const void *a, const void *b)
{
    return COMPARE(((const struct fraction *)a)->line, ((const struct fraction *)b)->line);
}

static void add_branches(struct reader *reader, struct source *source)
{
    VEC_SORT(source->fractions, compare_fractions);
    for (size_t i = 0; i < source->fractions.count;) {
        const struct fraction *fractions = source->fractions.items;
        struct fraction sum = fractions[i++];

        for (; i < source->fractions.count && fractions[i].line == sum.line; i++) {
            sum.branches.hit = add_counts(sum.branches.hit, fractions[i].branches.hit);
            sum.branches.found = add_counts(sum.branches.found, fractions[i].branches.found);
            sum.ran |= fractions[i].ran;
        }
        input_add_fraction(reader->input, &reader->draft, &sum);
    }
    if (source->fractions.count > 0)
        input_add(reader->input, &reader->draft, name_span(&source->path));
    free(source->fractions.items);
}

static void end_package(struct reader *reader)
{
    assert(!reader->in_class); /* which has records in the draft, and points to a source */
    for (size_t i = 0; i < reader->sources.in_order.count; i++)
        add_branches(reader, reader->sources.in_order.items[i]);
    waiting_sources_free(&reader->sources);
}

static void start_method(struct reader *reader, struct xml_input *xml)
{
    struct span signature = xml_value(xml, "signature");

    buffer_set(&reader->text, xml_value(xml, "name"));
    /* Istanbul gives every function this signature, and leaves it out of its tracefiles. */
    if (!span_equal(signature, SPAN("()V")))
        buffer_add(&reader->text, signature);
    reader->method =
        (struct function){ .name = input_record_name(&reader->draft, buffer_span(&reader->text)) };
    reader->method_has_hits =
        xml_value(xml, "hits").data && read_hits(reader, xml, &reader->method.calls);
    reader->method_has_start = false;
    reader->in_method = true;
}

/* `text` is "END NAME", with the name percent-encoded. */
static void read_record(struct reader *reader, struct span text)
{
    if (!span_take_u32(&text, &reader->method.end_line) || !span_take_char(&text, ' '))
        return;
    percent_decode(&reader->text, text.data);
    reader->method.name = text.size > 0
                              ? input_record_name(&reader->draft, buffer_span(&reader->text))
                              : draft_name(&reader->draft, text);
}

/* covfold says where a function starts, if that is not on a line of code, and which record it was,
 * if the method's name does not tell. */
static void read_instruction(void *context, const char *target, const char *text)
{
    struct reader *reader = context;
    struct span rest = span_of(text);

    if (reader->in_method && strcmp(target, "covfold-start") == 0)
        reader->method_has_start = span_take_u32(&rest, &reader->method.line);
    else if (reader->in_method && strcmp(target, "covfold-record") == 0)
        read_record(reader, rest);
}

/* Without a count of its own, a method has that of the first of its lines that ran. */
static void add_row_to_method(struct reader *reader, const struct row *row)
{
    struct function *method = &reader->method;

    if (!reader->method_has_start && (method->line == 0 || row->fraction.line < method->line))
        method->line = row->fraction.line;
    if (!reader->method_has_hits && method->calls == 0)
        method->calls = row->hits;
    if (!reader->class_has_lines)
        VEC_PUSH(reader->method_rows, *row);
}

static void end_method(struct reader *reader)
{
    if (reader->method.line > 0 || reader->method_has_start)
        VEC_PUSH(reader->draft.records.functions, reader->method);
    reader->in_method = false;
}

/* Reads the end of "50% (1/2)". */
static bool parse_branches(struct span text, struct ratio *branches)
{
    const char *open = span_find(text, SPAN("("));
    struct span rest = span_between(open ? open + 1 : span_end(text), span_end(text));

    return span_take_u64(&rest, &branches->hit) && span_take_char(&rest, '/') &&
           span_take_u64(&rest, &branches->found) && span_take_char(&rest, ')') &&
           branches->hit <= branches->found;
}

static void read_branches(struct reader *reader, struct xml_input *xml, struct ratio *branches)
{
    struct span flag = xml_value(xml, "branch");
    bool is_branch = span_is_any_case(flag, "true");
    struct span text = is_branch ? xml_value(xml, "condition-coverage") : (struct span){ 0 };

    reader->counts_conditions = is_branch && !text.data;
    if (text.data && !parse_branches(text, branches)) {
        xml_malformed(xml, "'condition-coverage' is not of the form \"50% (1/2)\"");
        *branches = (struct ratio){ 0 };
    }
}

static void start_line(struct reader *reader, struct xml_input *xml)
{
    struct row *row = &reader->row;

    *row = (struct row){ .fraction.input_line = xml_line(xml) };
    if (!xml_read_number(xml, "number", &row->fraction.line) || !read_hits(reader, xml, &row->hits))
        return;
    row->fraction.ran = row->hits > 0;
    reader->in_line = row->fraction.line > 0;
    if (reader->in_line)
        read_branches(reader, xml, &row->fraction.branches);
    else
        diag_warn(reader->input->diag, FAULT_FORMAT, place_of(reader, xml), "line 0 is left out");
}

/* grcov gives no fraction, but a <condition> for each branch, with a coverage of 0 or 1. */
static void count_condition(struct ratio *branches, struct span coverage)
{
    branches->found++;
    branches->hit += span_equal(coverage, SPAN("1")) || span_equal(coverage, SPAN("100%"));
}

static void end_line(struct reader *reader)
{
    reader->in_line = false;
    if (reader->in_method) {
        add_row_to_method(reader, &reader->row);
    } else {
        add_row(reader, &reader->row);
        reader->class_has_lines = true;
    }
}

static void start_element(void *context, struct xml_input *xml, const char *element, int depth)
{
    struct reader *reader = context;

    if (depth == 0)
        reader->is_own_report = span_starts_with(xml_value(xml, "version"), SPAN("covfold "));
    else if (xml_is(element, "line") && reader->in_class && !reader->in_line)
        start_line(reader, xml);
    else if (xml_is(element, "condition") && reader->in_line && reader->counts_conditions)
        count_condition(&reader->row.fraction.branches, xml_value(xml, "coverage"));
    else if (xml_is(element, "method") && reader->in_class)
        start_method(reader, xml);
    else if (xml_is(element, "class") && !reader->in_class)
        start_class(reader, xml);
    else if (xml_is(element, "source")) {
        reader->in_source = true;
        reader->text.size = 0;
    }
}

static void end_element(void *context, struct xml_input *xml, const char *element)
{
    struct reader *reader = context;

    if (reader->in_line && xml_is(element, "line"))
        end_line(reader);
    else if (reader->in_method && xml_is(element, "method"))
        end_method(reader);
    else if (reader->in_class && xml_is(element, "class"))
        end_class(reader);
    else if (reader->in_source && xml_is(element, "source"))
        end_source(reader, xml);
    else if (!reader->in_class && xml_is(element, "package"))
        end_package(reader);
}

static void add_text(void *context, struct span text)
{
    struct reader *reader = context;

    if (reader->in_source)
        buffer_add(&reader->text, text);
}

void cobertura_read(struct input *input)
{
    static const struct xml_handlers handlers = { start_element, end_element, add_text,
                                                  read_instruction };
    struct reader reader = { .input = input };

    xml_input_walk(input, &handlers, &reader);
    if (reader.in_class) /* The document broke off, and the lines so far are kept. */
        end_class(&reader);
    end_package(&reader);

    buffer_free(&reader.text);
    draft_free(&reader.draft);
    free(reader.method_rows.items);
}
