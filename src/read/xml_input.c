#include "xml_input.h"

enum { MAX_DEPTH = 32, MAX_ATTRIBUTES = 1000 };

struct place xml_input_place(const struct xml_input *input)
{
    long line = xmlGetLineNo(xmlTextReaderCurrentNode(input->xml));

    /* libxml2 keeps an element's line in 16 bits. Past that, the parser's own is close. */
    if (line <= 0 || line >= UINT16_MAX)
        line = xmlTextReaderGetParserLineNumber(input->xml);
    return (struct place){ input->name, input->skipped_lines + (uint64_t)line };
}

void xml_input_refuse(struct xml_input *input, const char *kind)
{
    diag_error(input->diag, FAULT_FORMAT, (struct place){ .file = input->name },
               "this is %s, not Cobertura XML or a tracefile", kind);
    input->failed = true;
}

static size_t read_some(struct xml_input *input, char *into, size_t size)
{
    if (input->stream)
        return stream_read(input->stream, into, size);
    size = MIN(size, input->bytes.size);
    memcpy(into, input->bytes.data, size);
    input->bytes = span_after(input->bytes, size);
    return size;
}

/* libxml2 takes quadratic time over the attributes of a tag, so they are counted before it does. */
static bool has_too_many_attributes(struct xml_input *input, struct span bytes)
{
    for (size_t i = 0; i < bytes.size && input->attributes <= MAX_ATTRIBUTES; i++)
        input->attributes = bytes.data[i] == '<' ? 0 : input->attributes + (bytes.data[i] == '=');
    return input->attributes > MAX_ATTRIBUTES;
}

/* Feeds libxml2, which allows no blank line before the declaration. */
static int supply(void *context, char *into, int size)
{
    struct xml_input *input = context;
    struct span got = { into, read_some(input, into, (size_t)size) };

    if (input->bytes_read == 0)
        span_take_prefix(&got, BYTE_ORDER_MARK);
    while (!input->started && got.size > 0) {
        input->started = !is_space(got.data[0]);
        if (input->started)
            break;
        input->skipped_lines += got.data[0] == '\n';
        got = span_after(got, 1);
        if (got.size == 0)
            got = (struct span){ into, read_some(input, into, (size_t)size) };
    }
    if (has_too_many_attributes(input, got)) {
        xml_input_refuse(input, "XML with more than 1000 attributes in a tag");
        return 0;
    }
    memmove(into, got.data, got.size);
    input->bytes_read += got.size;
    return (int)got.size;
}

static void report_xml_error(void *context, const char *message, xmlParserSeverities severity,
                             xmlTextReaderLocatorPtr locator)
{
    struct xml_input *input = context;
    const char *failure = input->stream ? stream_failure(input->stream) : NULL;

    if (severity != XML_PARSER_SEVERITY_ERROR || input->failed)
        return;
    input->failed = true;
    struct place place = { input->name,
                           input->skipped_lines +
                               (uint64_t)MAX(xmlTextReaderLocatorLineNumber(locator), 0) };
    if (failure)
        diag_error(input->diag, FAULT_CORRUPT, place, "%s", failure);
    else
        diag_error(input->diag, FAULT_CORRUPT, place, "the XML is cut off or not well-formed: %.*s",
                   (int)strcspn(message, "\n"), message);
}

/* Without declarations there is nothing to expand or to fetch. An outer DTD is never loaded. */
static void check_doctype(struct xml_input *input)
{
    const xmlNode *doctype = xmlTextReaderCurrentNode(input->xml);

    if (doctype && doctype->children)
        xml_input_refuse(input, "XML that declares entities or a DTD of its own");
}

void xml_input_attributes(struct xml_input *input, const char *const names[],
                          struct xml_value values[], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        values[i].is_present = false;
        values[i].text.size = 0;
    }
    while (xmlTextReaderMoveToNextAttribute(input->xml) == 1) {
        const char *name = (const char *)xmlTextReaderConstName(input->xml);
        size_t i = 0;

        while (name && i < count && strcmp(name, names[i]) != 0)
            i++;
        const xmlChar *value = name && i < count ? xmlTextReaderConstValue(input->xml) : NULL;
        if (value) {
            values[i].is_present = true;
            buffer_add_string(&values[i].text, (const char *)value);
        }
    }
    xmlTextReaderMoveToElement(input->xml);
}

static void visit_node(struct xml_input *input, const struct xml_handlers *handlers, void *context)
{
    const xmlNode *node = xmlTextReaderCurrentNode(input->xml);
    int depth = xmlTextReaderDepth(input->xml);

    if (node->type == XML_DTD_NODE) {
        check_doctype(input);
    } else if (node->type == XML_ELEMENT_NODE && depth > MAX_DEPTH) {
        xml_input_refuse(input, "XML that is nested more than 32 deep");
    } else if (node->type == XML_ELEMENT_NODE) {
        bool starts = xmlTextReaderNodeType(input->xml) == XML_READER_TYPE_ELEMENT;

        if (starts)
            handlers->start(context, (const char *)node->name, depth);
        if (!starts || xmlTextReaderIsEmptyElement(input->xml) == 1)
            handlers->end(context, (const char *)node->name);
    } else if ((node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE) &&
               node->content) {
        handlers->text(context, (const char *)node->content);
    } else if (node->type == XML_PI_NODE && node->content && handlers->instruction) {
        handlers->instruction(context, (const char *)node->name, (const char *)node->content);
    }
}

void xml_input_walk(struct xml_input *input, const struct xml_handlers *handlers, void *context)
{
    int status = 1;

    input->xml = must_allocate(xmlReaderForIO(
        supply, NULL, input, NULL, NULL, XML_PARSE_NONET | XML_PARSE_COMPACT | XML_PARSE_NOBLANKS));
    xmlTextReaderSetErrorHandler(input->xml, report_xml_error, input);
    while (!input->failed && !diag_stopped(input->diag) &&
           (status = xmlTextReaderRead(input->xml)) == 1)
        visit_node(input, handlers, context);

    const char *failure = input->stream ? stream_failure(input->stream) : NULL;
    if (!input->failed && (failure || status < 0)) {
        diag_error(input->diag, FAULT_CORRUPT, (struct place){ .file = input->name }, "%s",
                   failure ? failure : "the XML is not well-formed");
        input->failed = true;
    }
    xmlFreeTextReader(input->xml);
    input->xml = NULL;
}
