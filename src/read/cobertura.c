/* cobertura.c - reads what Cobertura says of lines, methods and branches:
 *
 *     coverage
 *       sources / source                         directories that file names start from
 *       packages / package / classes / class     filename
 *         methods / method                       name, signature, hits
 *           lines / line                         only to place the method and tell if it ran
 *         lines / line                           number, hits, condition-coverage="P% (k/n)"
 *           conditions / condition               coverage; only if condition-coverage is absent
 *
 * Rates, totals and the names of packages and classes are derived data, and are ignored. */
#include "covfold/read/cobertura.h"

#include "cobertura_branches.h"
#include "covfold/model/path.h"
#include "xml_input.h"

enum { MAX_SOURCES = 1000 };

/* The attributes of any element that matter here. */
enum attribute {
    NUMBER,
    HITS,
    BRANCH,
    CONDITION_COVERAGE,
    COVERAGE,
    NAME,
    SIGNATURE,
    FILENAME,
    ATTRIBUTES
};

struct reader {
    struct xml_input input;
    struct coverage *coverage;
    struct xml_value values[ATTRIBUTES];
    struct strings sources;
    struct buffer text;

    bool in_source, in_class, in_method, in_line;
    struct buffer path;
    struct draft draft;
    struct function method; /* `line` is 0 until it has one */
    bool method_has_hits, method_has_start;
    struct line line;
    struct ratio branches; /* of `line` */
    bool count_conditions;
    struct fractions fractions;
    bool has_classes;
};

/* Reports a record that cannot be used. Reading goes on if such errors are ignored. */
static void malformed(struct reader *reader, const char *what)
{
    diag_error(reader->input.diag, FAULT_FORMAT, xml_input_place(&reader->input), "%s", what);
}

static void read_attributes(struct reader *reader)
{
    static const char *const names[ATTRIBUTES] = { "number",    "hits",
                                                   "branch",    "condition-coverage",
                                                   "coverage",  "name",
                                                   "signature", "filename" };

    xml_input_attributes(&reader->input, names, reader->values, ATTRIBUTES);
}

static struct span value_of(const struct reader *reader, enum attribute attribute)
{
    return span_trim(buffer_span(&reader->values[attribute].text));
}

/* A tracefile has no way to write a line break in a path or name. */
static struct span on_one_line(struct buffer *text)
{
    for (size_t i = 0; i < text->size; i++)
        if (text->data[i] == '\n' || text->data[i] == '\r')
            text->data[i] = ' ';
    return span_trim(buffer_span(text));
}

/* Some writers give counts as "3.0". */
static bool read_hits(struct reader *reader, uint64_t *hits)
{
    struct span rest = value_of(reader, HITS);
    bool negative = span_take_char(&rest, '-');
    uint64_t fraction;

    if (!span_take_u64(&rest, hits) ||
        (span_take_char(&rest, '.') && !span_take_u64(&rest, &fraction)) || rest.size > 0) {
        malformed(reader, "'hits' is missing or not a count");
        return false;
    }
    if (negative) {
        diag_warn(reader->input.diag, FAULT_NEGATIVE, xml_input_place(&reader->input),
                  "a negative count is taken as 0");
        *hits = 0;
    }
    return true;
}

static void end_source(struct reader *reader)
{
    struct span source = on_one_line(&reader->text);

    reader->in_source = false;
    if (reader->sources.count == MAX_SOURCES)
        malformed(reader, "more than 1000 <source> elements");
    else if (source.size > 0)
        strings_add_span(&reader->sources, source);
}

static void start_class(struct reader *reader)
{
    reader->has_classes = true;
    read_attributes(reader);
    struct span filename = on_one_line(&reader->values[FILENAME].text);
    reader->in_class = filename.size > 0;
    if (!reader->in_class) {
        malformed(reader, "a <class> has no 'filename'");
        return;
    }
    reader->path.size = 0;
    if (path_is_uri(filename))
        buffer_add(&reader->path, filename);
    else
        path_normalise(&reader->path, filename);
}

static void end_class(struct reader *reader)
{
    coverage_add(reader->coverage, &reader->draft,
                 &(struct section_origin){ .path = buffer_span(&reader->path),
                                           .input = reader->input.name,
                                           .roots = &reader->sources });
    reader->in_class = reader->in_method = reader->in_line = false;
}

static void start_method(struct reader *reader)
{
    struct buffer *name = &reader->values[NAME].text;

    read_attributes(reader);
    /* Istanbul gives every function this signature, and leaves it out of its tracefiles. */
    if (!span_equal(value_of(reader, SIGNATURE), SPAN("()V")))
        buffer_add(name, value_of(reader, SIGNATURE));
    struct span text = on_one_line(name);
    reader->method =
        (struct function){ .name = draft_name(&reader->draft,
                                              text.size > 0 ? text : SPAN("(unnamed)")) };
    reader->method_has_hits =
        reader->values[HITS].is_present && read_hits(reader, &reader->method.calls);
    reader->method_has_start = false;
    reader->in_method = true;
}

/* covfold says where a function starts, if that is not on a line of code. */
static void read_instruction(void *context, const char *target, const char *text)
{
    struct reader *reader = context;
    struct span number = span_of(text);

    if (reader->in_method && strcmp(target, "covfold-start") == 0)
        reader->method_has_start = span_take_u32(&number, &reader->method.line);
}

/* Without a count of its own, a method has that of the first of its lines that ran. */
static void add_line_to_method(struct reader *reader, struct line line)
{
    struct function *method = &reader->method;

    if (!reader->method_has_start && (method->line == 0 || line.number < method->line))
        method->line = line.number;
    if (!reader->method_has_hits && method->calls == 0)
        method->calls = line.count;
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

static void read_branches(struct reader *reader)
{
    bool is_branch = strcasecmp(buffer_string(&reader->values[BRANCH].text), "true") == 0;

    reader->branches = (struct ratio){ 0 };
    reader->count_conditions = is_branch && !reader->values[CONDITION_COVERAGE].is_present;
    if (is_branch && reader->values[CONDITION_COVERAGE].is_present &&
        !parse_branches(value_of(reader, CONDITION_COVERAGE), &reader->branches)) {
        malformed(reader, "'condition-coverage' is not of the form \"50% (1/2)\"");
        reader->branches = (struct ratio){ 0 };
    }
}

static void start_line(struct reader *reader)
{
    uint32_t number;
    uint64_t hits;

    read_attributes(reader);
    struct span rest = value_of(reader, NUMBER);
    if (!span_take_u32(&rest, &number) || rest.size > 0) {
        malformed(reader, "'number' is missing or not a line number");
        return;
    }
    if (!read_hits(reader, &hits))
        return;
    reader->line = (struct line){ .count = hits, .number = number };
    if (number == 0) {
        diag_warn(reader->input.diag, FAULT_FORMAT, xml_input_place(&reader->input),
                  "line 0 is left out");
    } else if (reader->in_method) {
        add_line_to_method(reader, reader->line);
    } else {
        read_branches(reader);
        reader->in_line = true;
    }
}

/* grcov gives no fraction, but a <condition> for each branch, with a coverage of 0 or 1. */
static void start_condition(struct reader *reader)
{
    read_attributes(reader);
    struct span coverage = value_of(reader, COVERAGE);

    reader->branches.found++;
    reader->branches.hit += span_equal(coverage, SPAN("1")) || span_equal(coverage, SPAN("100%"));
}

static void end_line(struct reader *reader)
{
    reader->in_line = false;
    draft_compact(&reader->draft);
    VEC_PUSH(reader->draft.records.lines, reader->line);
    if (reader->branches.found > 0)
        fractions_add(&reader->fractions,
                      (struct fraction){
                          .path = buffer_string(&reader->path),
                          .branches = reader->branches,
                          .input_line = xml_input_place(&reader->input).line,
                          .line = reader->line.number,
                          .ran = reader->line.count > 0 || reader->branches.hit > 0,
                      });
}

static void check_root(struct reader *reader, const char *element)
{
    static const char *const kinds[][2] = {
        { "report", "JaCoCo XML (<report>)" },
        { "CoverageSession", "OpenCover XML (<CoverageSession>)" },
        { "results", "Visual Studio's coverage XML (<results>)" },
        { "testsuites", "JUnit XML (<testsuites>)" },
        { "testsuite", "JUnit XML (<testsuite>)" },
        { "html", "an HTML page (<html>)" },
    };

    if (strcmp(element, "coverage") == 0)
        return;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcmp(element, kinds[i][0]) == 0) {
            xml_input_refuse(&reader->input, kinds[i][1]);
            return;
        }
    char *kind = xformat("XML with the root <%.80s>", element);
    xml_input_refuse(&reader->input, kind);
    free(kind);
}

static void start_element(void *context, const char *element, int depth)
{
    struct reader *reader = context;

    if (depth == 0)
        check_root(reader, element);
    else if (strcmp(element, "line") == 0 && reader->in_class && !reader->in_line)
        start_line(reader);
    else if (strcmp(element, "condition") == 0 && reader->in_line && reader->count_conditions)
        start_condition(reader);
    else if (strcmp(element, "method") == 0 && reader->in_class)
        start_method(reader);
    else if (strcmp(element, "class") == 0 && !reader->in_class)
        start_class(reader);
    else if (strcmp(element, "source") == 0) {
        reader->in_source = true;
        reader->text.size = 0;
    } else if (depth == 1 && strcmp(element, "project") == 0)
        xml_input_refuse(&reader->input, "Clover XML (<coverage><project>)");
    else if (depth == 1 && strcmp(element, "file") == 0)
        xml_input_refuse(&reader->input, "SonarQube's generic XML (<coverage><file>)");
}

static void end_element(void *context, const char *element)
{
    struct reader *reader = context;

    if (reader->in_line && strcmp(element, "line") == 0)
        end_line(reader);
    else if (reader->in_method && strcmp(element, "method") == 0)
        end_method(reader);
    else if (reader->in_class && strcmp(element, "class") == 0)
        end_class(reader);
    else if (reader->in_source && strcmp(element, "source") == 0)
        end_source(reader);
    else if (strcmp(element, "package") == 0)
        fractions_flush(&reader->fractions, &reader->input, &reader->sources, reader->coverage);
}

static void add_text(void *context, const char *text)
{
    struct reader *reader = context;

    if (reader->in_source)
        buffer_add_string(&reader->text, text);
}

static void read_document(struct xml_input input, struct coverage *coverage)
{
    static const struct xml_handlers handlers = { start_element, end_element, add_text,
                                                  read_instruction };
    struct reader reader = { .input = input, .coverage = coverage };

    xml_input_walk(&reader.input, &handlers, &reader);
    if (reader.in_class) /* The document broke off, and the lines so far are kept. */
        end_class(&reader);
    fractions_flush(&reader.fractions, &reader.input, &reader.sources, coverage);
    if (!reader.has_classes && !reader.input.failed && !diag_stopped(input.diag))
        diag_error(input.diag, FAULT_EMPTY, (struct place){ .file = input.name },
                   "this report is empty: it has no <class>");

    for (enum attribute i = 0; i < ATTRIBUTES; i++)
        buffer_free(&reader.values[i].text);
    strings_free(&reader.sources);
    buffer_free(&reader.text);
    buffer_free(&reader.path);
    draft_free(&reader.draft);
    fractions_free(&reader.fractions);
}

void cobertura_read(struct diag *diag, struct stream *stream, const char *name,
                    struct coverage *coverage)
{
    read_document((struct xml_input){ .diag = diag, .name = name, .stream = stream }, coverage);
}

void cobertura_parse(struct diag *diag, struct span document, const char *name,
                     struct coverage *coverage)
{
    read_document((struct xml_input){ .diag = diag, .name = name, .bytes = document }, coverage);
}
