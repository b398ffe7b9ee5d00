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

#include <libxml/xmlreader.h>
#include <unistd.h>

#include "covfold/model/path.h"

enum {
    MAX_DEPTH = 32,
    MAX_ATTRIBUTES = 1000,
    MAX_SOURCES = 1000,
    MAX_BRANCHES_A_LINE = 100000,
    /* A few bytes can claim many branches. Beyond a first allowance, each must have its byte. */
    FREE_BRANCHES = 1000000,
};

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
    struct diag *diag;
    struct coverage *coverage;
    const char *name;
    xmlTextReader *xml;
    struct stream *stream; /* NULL if the document is in `bytes` */
    struct span bytes;
    uint64_t bytes_read, branches_made;
    bool started;           /* past the white space before the document */
    uint64_t skipped_lines; /* in that white space */
    size_t attributes;      /* at most so many, in the tag that is being supplied */
    bool failed;            /* and reported */

    struct buffer values[ATTRIBUTES];
    bool has[ATTRIBUTES];
    struct strings sources;
    struct buffer text;

    bool in_source, in_class, in_method, in_line;
    struct buffer path;
    struct draft draft;
    struct function method; /* `line` is 0 until it has one */
    bool method_has_hits;
    struct line line;
    struct ratio branches; /* of `line` */
    bool count_conditions;
};

static struct place here(const struct reader *reader)
{
    long line = xmlGetLineNo(xmlTextReaderCurrentNode(reader->xml));

    /* libxml2 keeps an element's line in 16 bits. Past that, the parser's own is close. */
    if (line <= 0 || line >= UINT16_MAX)
        line = xmlTextReaderGetParserLineNumber(reader->xml);
    return (struct place){ reader->name, reader->skipped_lines + (uint64_t)line };
}

/* Reports a record that cannot be used. Reading goes on if such errors are ignored. */
static void malformed(struct reader *reader, const char *what)
{
    if (!diag_error(reader->diag, FAULT_FORMAT, here(reader), "%s", what))
        reader->failed = true;
}

static void refuse(struct reader *reader, const char *kind)
{
    diag_error(reader->diag, FAULT_FORMAT, (struct place){ .file = reader->name },
               "this is %s, not Cobertura XML or a tracefile", kind);
    reader->failed = true;
}

static size_t read_some(struct reader *reader, char *into, size_t size)
{
    if (reader->stream)
        return stream_read(reader->stream, into, size);
    size = MIN(size, reader->bytes.size);
    memcpy(into, reader->bytes.data, size);
    reader->bytes = span_after(reader->bytes, size);
    return size;
}

/* libxml2 takes quadratic time over the attributes of a tag, so they are counted before it does. */
static bool has_too_many_attributes(struct reader *reader, struct span bytes)
{
    for (size_t i = 0; i < bytes.size && reader->attributes <= MAX_ATTRIBUTES; i++)
        reader->attributes = bytes.data[i] == '<' ? 0 : reader->attributes + (bytes.data[i] == '=');
    return reader->attributes > MAX_ATTRIBUTES;
}

/* Feeds libxml2, which allows no blank line before the declaration. */
static int supply(void *context, char *into, int size)
{
    struct reader *reader = context;
    struct span got = { into, read_some(reader, into, (size_t)size) };

    if (reader->bytes_read == 0)
        span_take_prefix(&got, BYTE_ORDER_MARK);
    while (!reader->started && got.size > 0) {
        reader->started = !is_space(got.data[0]);
        if (reader->started)
            break;
        reader->skipped_lines += got.data[0] == '\n';
        got = span_after(got, 1);
        if (got.size == 0)
            got = (struct span){ into, read_some(reader, into, (size_t)size) };
    }
    if (has_too_many_attributes(reader, got)) {
        refuse(reader, "XML with more than 1000 attributes in a tag");
        return 0;
    }
    memmove(into, got.data, got.size);
    reader->bytes_read += got.size;
    return (int)got.size;
}

static void report_xml_error(void *context, const char *message, xmlParserSeverities severity,
                             xmlTextReaderLocatorPtr locator)
{
    struct reader *reader = context;
    const char *failure = reader->stream ? stream_failure(reader->stream) : NULL;

    if (severity != XML_PARSER_SEVERITY_ERROR || reader->failed)
        return;
    reader->failed = true;
    struct place place = { reader->name,
                           reader->skipped_lines +
                               (uint64_t)MAX(xmlTextReaderLocatorLineNumber(locator), 0) };
    struct span first_line = span_of(message);
    span_take_line(&(struct span){ message, strlen(message) }, &first_line);
    if (failure)
        diag_error(reader->diag, FAULT_CORRUPT, place, "%s", failure);
    else
        diag_error(reader->diag, FAULT_CORRUPT, place,
                   "the XML is cut off or not well-formed: %.*s", SPAN_ARG(first_line));
}

static void read_attributes(struct reader *reader)
{
    static const char *const names[ATTRIBUTES] = { "number",    "hits",
                                                   "branch",    "condition-coverage",
                                                   "coverage",  "name",
                                                   "signature", "filename" };

    for (enum attribute i = 0; i < ATTRIBUTES; i++) {
        reader->has[i] = false;
        reader->values[i].size = 0;
    }
    while (xmlTextReaderMoveToNextAttribute(reader->xml) == 1) {
        const char *name = (const char *)xmlTextReaderConstName(reader->xml);
        enum attribute i = 0;

        while (name && i < ATTRIBUTES && strcmp(name, names[i]) != 0)
            i++;
        const xmlChar *value = name && i < ATTRIBUTES ? xmlTextReaderConstValue(reader->xml) : NULL;
        if (value) {
            reader->has[i] = true;
            buffer_add_string(&reader->values[i], (const char *)value);
        }
    }
    xmlTextReaderMoveToElement(reader->xml);
}

static struct span value_of(const struct reader *reader, enum attribute attribute)
{
    return span_trim(buffer_span(&reader->values[attribute]));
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
        diag_warn(reader->diag, FAULT_NEGATIVE, here(reader), "a negative count is taken as 0");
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

/* Of several sources, only the file system can tell which one a file is in. */
static void start_class(struct reader *reader)
{
    const struct strings *sources = &reader->sources;

    read_attributes(reader);
    struct span filename = on_one_line(&reader->values[FILENAME]);
    reader->in_class = filename.size > 0;
    if (!reader->in_class) {
        malformed(reader, "a <class> has no 'filename'");
        return;
    }
    for (size_t i = 0; sources->count > 1 && i < sources->count; i++) {
        path_resolve(&reader->path, span_of(sources->items[i]), filename);
        if (access(buffer_string(&reader->path), F_OK) == 0)
            return;
    }
    path_resolve(&reader->path, sources->count > 0 ? span_of(sources->items[0]) : SPAN("."),
                 filename);
}

static void end_class(struct reader *reader)
{
    coverage_add(reader->coverage, &reader->draft,
                 &(struct section_origin){ buffer_span(&reader->path), SPAN(""), reader->name });
    reader->in_class = reader->in_method = reader->in_line = false;
}

static void start_method(struct reader *reader)
{
    struct buffer *name = &reader->values[NAME];

    read_attributes(reader);
    /* Istanbul gives every function this signature, and leaves it out of its tracefiles. */
    if (!span_equal(value_of(reader, SIGNATURE), SPAN("()V")))
        buffer_add(name, value_of(reader, SIGNATURE));
    struct span text = on_one_line(name);
    reader->method =
        (struct function){ .name = draft_name(&reader->draft,
                                              text.size > 0 ? text : SPAN("(unnamed)")) };
    reader->method_has_hits = reader->has[HITS] && read_hits(reader, &reader->method.calls);
    reader->in_method = true;
}

/* Without a count of its own, a method has that of the first of its lines that ran. */
static void add_line_to_method(struct reader *reader, struct line line)
{
    struct function *method = &reader->method;

    if (method->line == 0 || line.number < method->line)
        method->line = line.number;
    if (!reader->method_has_hits && method->calls == 0)
        method->calls = line.count;
}

static void end_method(struct reader *reader)
{
    if (reader->method.line > 0)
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
    bool is_branch = strcasecmp(buffer_string(&reader->values[BRANCH]), "true") == 0;

    reader->branches = (struct ratio){ 0 };
    reader->count_conditions = is_branch && !reader->has[CONDITION_COVERAGE];
    if (is_branch && reader->has[CONDITION_COVERAGE] &&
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
        diag_warn(reader->diag, FAULT_FORMAT, here(reader), "line 0 is left out");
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

/* "k of n" becomes n branches of which the first k are taken. Merged, two reports then give the
 * larger k, which is the most that both together prove. */
static void end_line(struct reader *reader)
{
    struct ratio branches = reader->branches;
    bool ran = reader->line.count > 0 || branches.hit > 0;

    reader->in_line = false;
    draft_compact(&reader->draft);
    VEC_PUSH(reader->draft.records.lines, reader->line);
    if (branches.found > MAX_BRANCHES_A_LINE ||
        reader->branches_made + branches.found > FREE_BRANCHES + reader->bytes_read) {
        malformed(reader, "more branches than a line, or a report of this size, may have");
        return;
    }
    reader->branches_made += branches.found;
    for (unsigned id = 0; id < branches.found; id++)
        VEC_PUSH(reader->draft.records.branches,
                 (struct branch){ .count = id < branches.hit,
                                  .block = ANONYMOUS_BLOCK,
                                  .line = reader->line.number,
                                  .id = id,
                                  .flags = ran ? BRANCH_EVALUATED : 0 });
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
            refuse(reader, kinds[i][1]);
            return;
        }
    char *kind = xformat("XML with the root <%.80s>", element);
    refuse(reader, kind);
    free(kind);
}

/* Without declarations there is nothing to expand or to fetch. An outer DTD is never loaded. */
static void check_doctype(struct reader *reader)
{
    const xmlNode *doctype = xmlTextReaderCurrentNode(reader->xml);

    if (doctype && doctype->children)
        refuse(reader, "XML that declares entities or a DTD of its own");
}

static void start_element(struct reader *reader, const char *element)
{
    int depth = xmlTextReaderDepth(reader->xml);

    if (depth == 0)
        check_root(reader, element);
    else if (depth > MAX_DEPTH)
        refuse(reader, "XML that is nested more than 32 deep");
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
        refuse(reader, "Clover XML (<coverage><project>)");
    else if (depth == 1 && strcmp(element, "file") == 0)
        refuse(reader, "SonarQube's generic XML (<coverage><file>)");
}

static void end_element(struct reader *reader, const char *element)
{
    if (reader->in_line && strcmp(element, "line") == 0)
        end_line(reader);
    else if (reader->in_method && strcmp(element, "method") == 0)
        end_method(reader);
    else if (reader->in_class && strcmp(element, "class") == 0)
        end_class(reader);
    else if (reader->in_source && strcmp(element, "source") == 0)
        end_source(reader);
}

static void read_node(struct reader *reader)
{
    const xmlNode *node = xmlTextReaderCurrentNode(reader->xml);

    if (node->type == XML_DTD_NODE) {
        check_doctype(reader);
    } else if (node->type == XML_ELEMENT_NODE) {
        bool starts = xmlTextReaderNodeType(reader->xml) == XML_READER_TYPE_ELEMENT;

        if (starts)
            start_element(reader, (const char *)node->name);
        if (!starts || xmlTextReaderIsEmptyElement(reader->xml) == 1)
            end_element(reader, (const char *)node->name);
    } else if (reader->in_source && node->content &&
               (node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE)) {
        buffer_add_string(&reader->text, (const char *)node->content);
    }
}

static void read_document(struct reader *reader)
{
    int status = 1;

    reader->xml =
        must_allocate(xmlReaderForIO(supply, NULL, reader, NULL, NULL,
                                     XML_PARSE_NONET | XML_PARSE_COMPACT | XML_PARSE_NOBLANKS));
    xmlTextReaderSetErrorHandler(reader->xml, report_xml_error, reader);
    while (!reader->failed && !diag_stopped(reader->diag) &&
           (status = xmlTextReaderRead(reader->xml)) == 1)
        read_node(reader);

    const char *failure = reader->stream ? stream_failure(reader->stream) : NULL;
    if (!reader->failed && (failure || status < 0))
        diag_error(reader->diag, FAULT_CORRUPT, (struct place){ .file = reader->name }, "%s",
                   failure ? failure : "the XML is not well-formed");

    xmlFreeTextReader(reader->xml);
    for (enum attribute i = 0; i < ATTRIBUTES; i++)
        buffer_free(&reader->values[i]);
    strings_free(&reader->sources);
    buffer_free(&reader->text);
    buffer_free(&reader->path);
    draft_free(&reader->draft);
}

void cobertura_read(struct diag *diag, struct stream *stream, const char *name,
                    struct coverage *coverage)
{
    read_document(
        &(struct reader){ .diag = diag, .coverage = coverage, .name = name, .stream = stream });
}

void cobertura_parse(struct diag *diag, struct span document, const char *name,
                     struct coverage *coverage)
{
    read_document(
        &(struct reader){ .diag = diag, .coverage = coverage, .name = name, .bytes = document });
}
