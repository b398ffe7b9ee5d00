/* The parser pulls its bytes and calls back. libxml2's push parser, which its xmlTextReader uses,
 * takes quadratic time over a long comment, CDATA section or attribute. */
#include "xml_input.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>

enum { MAX_DEPTH = 32, MAX_ATTRIBUTES = 1000, LONGEST_PROLOG = 64 << 20 };

/* How libxml2 lists each attribute. */
enum { NAME, PREFIX, URI, VALUE, VALUE_END, FIELDS };

struct xml_input {
    struct input *input;
    const struct xml_handlers *handlers;
    void *context;
    bool only_peeks;

    xmlParserCtxt *parser;
    bool started;           /* past the white space before the document */
    uint64_t skipped_lines; /* in that white space */
    uint64_t bytes_read;
    bool failed, has_seen_enough; /* either ends the walk */
    int depth;
    const xmlChar **attributes;
    size_t attribute_count;
};

uint64_t xml_line(const struct xml_input *xml)
{
    return xml->skipped_lines + (unsigned)xmlSAX2GetLineNumber(xml->parser);
}

struct span xml_value(const struct xml_input *xml, const char *name)
{
    const char **attribute = (const char **)xml->attributes;

    for (size_t i = 0; i < xml->attribute_count; i++, attribute += FIELDS)
        if (xml_is(attribute[NAME], name))
            return span_trim(span_between(attribute[VALUE], attribute[VALUE_END]));
    return (struct span){ 0 };
}

bool xml_malformed(struct xml_input *xml, const char *cause)
{
    input_error(xml->input, FAULT_FORMAT, xml_line(xml), cause);
    return false;
}

bool xml_read_number(struct xml_input *xml, const char *name, uint32_t *number)
{
    struct span rest = xml_value(xml, name);

    if (span_take_u32(&rest, number) && rest.size == 0)
        return true;
    char *cause = xformat("'%s' is missing or not a number", name);
    xml_malformed(xml, cause);
    free(cause);
    return false;
}

static bool is_over(const struct xml_input *xml)
{
    return xml->failed || xml->has_seen_enough || diag_stopped(xml->input->diag);
}

static void refuse(struct xml_input *xml, const char *cause)
{
    if (!xml->failed)
        input_error(xml->input, FAULT_FORMAT, 0, cause);
    xml->failed = true;
}

#define TOO_MANY_ATTRIBUTES "the XML has more than 1000 attributes in a tag"

/* libxml2 before 2.12 takes quadratic time once it has a tag's attributes, so it is stopped while
 * it collects them. */
static bool collects_too_many_attributes(const xmlParserCtxt *parser)
{
#if LIBXML_VERSION < 21200
    return parser && MAX(parser->maxatts / FIELDS, parser->nsNr / 2) > 4 * MAX_ATTRIBUTES;
#else
    (void)parser;
    return false;
#endif
}

static struct span read_some(struct xml_input *xml, char *into, size_t size)
{
    struct stream *stream = xml->input->stream;

    if (xml->only_peeks) {
        struct span rest = span_after(stream_peek(stream, xml->bytes_read + size), xml->bytes_read);

        size = MIN(size, rest.size);
        memcpy(into, rest.data, size);
    } else {
        size = stream_read(stream, into, size);
        xml->input->bytes_read += size;
    }
    xml->bytes_read += size;
    if (xml->only_peeks && xml->bytes_read > LONGEST_PROLOG)
        refuse(xml, "the XML has no element in its first 64 MiB");
    return (struct span){ into, is_over(xml) ? 0 : size };
}

/* Feeds libxml2, which allows no blank line before the declaration. */
static int supply(void *context, char *into, int size)
{
    struct xml_input *xml = context;

    if (collects_too_many_attributes(xml->parser))
        refuse(xml, TOO_MANY_ATTRIBUTES);
    struct span got = read_some(xml, into, (size_t)size);
    while (!xml->started && got.size > 0 && is_space(got.data[0])) {
        xml->skipped_lines += got.data[0] == '\n';
        got = got.size > 1 ? span_after(got, 1) : read_some(xml, into, (size_t)size);
    }
    xml->started = true;
    memmove(into, got.data, got.size);
    return (int)got.size;
}

static void report_error(void *context, const xmlError *error)
{
    struct xml_input *xml = context;

    if (error->code == XML_ERR_NO_MEMORY && !error->message)
        out_of_memory();
    if (error->level < XML_ERR_ERROR || is_over(xml))
        return;
    uint64_t line = xml->skipped_lines + (unsigned)error->line;
    const char *message = error->message ? error->message : "";

    xml->failed = xml->input->is_accounted_for = true;
    if (!input_broke_off(xml->input, line))
        diag_error(xml->input->diag, FAULT_CORRUPT, (struct place){ xml->input->name, line },
                   "the XML is cut off or not well-formed: %.*s", (int)strcspn(message, "\n"),
                   message);
}

/* Without declarations there is nothing to expand or to fetch. An outer DTD is never loaded. */
static void check_doctype(void *context, const xmlChar *name, const xmlChar *public_id,
                          const xmlChar *system_id)
{
    struct xml_input *xml = context;
    const char *next = (const char *)xml->parser->input->cur;

    (void)name, (void)public_id, (void)system_id;
    if (next[0] == '[' && next[1 + strspn(next + 1, " \t\r\n")] != ']') {
        refuse(xml, "the XML declares entities or a DTD of its own");
        xmlStopParser(xml->parser);
    }
}

static void start_element(void *context, const xmlChar *name, const xmlChar *prefix,
                          const xmlChar *uri, int namespace_count, const xmlChar **namespaces,
                          int attribute_count, int defaulted, const xmlChar **attributes)
{
    struct xml_input *xml = context;

    (void)prefix, (void)uri, (void)namespaces, (void)defaulted;
    xml->attributes = attributes;
    xml->attribute_count = (size_t)attribute_count;
    if (xml->depth > MAX_DEPTH)
        refuse(xml, "the XML is nested more than 32 deep");
    else if (attribute_count + namespace_count > MAX_ATTRIBUTES)
        refuse(xml, TOO_MANY_ATTRIBUTES);
    if (is_over(xml))
        xmlStopParser(xml->parser);
    else if (xml->handlers->start)
        xml->handlers->start(xml->context, xml, (const char *)name, xml->depth);
    xml->depth++;
}

static void end_element(void *context, const xmlChar *name, const xmlChar *prefix,
                        const xmlChar *uri)
{
    struct xml_input *xml = context;

    (void)prefix, (void)uri;
    xml->depth--;
    if (xml->handlers->end && !xml->failed)
        xml->handlers->end(xml->context, xml, (const char *)name);
}

static void add_text(void *context, const xmlChar *text, int size)
{
    struct xml_input *xml = context;

    if (xml->handlers->text)
        xml->handlers->text(xml->context, (struct span){ (const char *)text, (size_t)size });
}

static void follow_instruction(void *context, const xmlChar *target, const xmlChar *text)
{
    struct xml_input *xml = context;

    if (xml->handlers->instruction && text)
        xml->handlers->instruction(xml->context, (const char *)target, (const char *)text);
}

/* What concerns the document comes to report_error(). */
static void ignore_remark(void *context, const char *format, ...)
{
    (void)context;
    (void)format;
}

static void walk(struct xml_input *xml)
{
    xmlSAXHandler callbacks = {
        .initialized = XML_SAX2_MAGIC,
        .internalSubset = check_doctype,
        .startElementNs = start_element,
        .endElementNs = end_element,
        .characters = add_text,
        .processingInstruction = follow_instruction,
        .serror = (xmlStructuredErrorFunc)report_error, /* its `const` came with 2.12 */
    };
    bool is_converted = stream_is_converted(xml->input->stream);

    xmlSetGenericErrorFunc(NULL, ignore_remark);
    xml->parser = must_allocate(
        xmlCreateIOParserCtxt(&callbacks, xml, supply, NULL, xml, XML_CHAR_ENCODING_NONE));
    /* The only entities to replace are &amp; and its kin. */
    xmlCtxtUseOptions(xml->parser, XML_PARSE_NONET | XML_PARSE_NOENT |
                                       (is_converted ? XML_PARSE_IGNORE_ENC : 0));
    bool is_well_formed = xmlParseDocument(xml->parser) == 0;
    if (!is_over(xml) && !is_well_formed)
        report_error(xml, &(xmlError){ .level = XML_ERR_FATAL, .message = "no document" });
    xmlFreeParserCtxt(xml->parser);
}

void xml_input_walk(struct input *input, const struct xml_handlers *handlers, void *context)
{
    struct xml_input xml = { .input = input, .handlers = handlers, .context = context };

    walk(&xml);
    if (!is_over(&xml))
        input_broke_off(input, 0);
}

static void add_to_outline(void *names, struct xml_input *xml, const char *element, int depth)
{
    strings_add(names, element);
    xml->has_seen_enough = depth > 0;
}

bool xml_input_outline(struct input *input, struct strings *names)
{
    static const struct xml_handlers handlers = { .start = add_to_outline };
    struct xml_input xml = { input, &handlers, names, .only_peeks = true };

    walk(&xml);
    return !xml.failed && names->count > 0;
}
