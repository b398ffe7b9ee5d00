#include "xml.h"

/* A writer that fills a buffer can only fail for lack of memory. */
static void check(int status)
{
    if (status < 0)
        out_of_memory();
}

static int append_written(void *out, const char *bytes, int size)
{
    buffer_add(out, (struct span){ bytes, (size_t)size });
    return size;
}

xmlTextWriter *xml_open(struct buffer *out)
{
    xmlOutputBuffer *sink = must_allocate(xmlOutputBufferCreateIO(append_written, NULL, out, NULL));

    return must_allocate(xmlNewTextWriter(sink));
}

void xml_flush(xmlTextWriter *xml)
{
    check(xmlTextWriterFlush(xml));
}

void xml_close(xmlTextWriter *xml)
{
    xml_flush(xml);
    xmlFreeTextWriter(xml);
}

void xml_declaration(xmlTextWriter *xml)
{
    check(xmlTextWriterStartDocument(xml, NULL, "UTF-8", NULL));
}

void xml_start(xmlTextWriter *xml, const char *element)
{
    check(xmlTextWriterStartElement(xml, (const xmlChar *)element));
}

void xml_end(xmlTextWriter *xml)
{
    check(xmlTextWriterEndElement(xml));
    xml_raw(xml, SPAN("\n"));
}

void xml_raw(xmlTextWriter *xml, struct span escaped)
{
    check(xmlTextWriterWriteRawLen(xml, (const xmlChar *)escaped.data, (int)escaped.size));
}

void xml_attribute(xmlTextWriter *xml, const char *name, struct span escaped)
{
    check(xmlTextWriterStartAttribute(xml, (const xmlChar *)name));
    xml_raw(xml, escaped);
    check(xmlTextWriterEndAttribute(xml));
}

void xml_number(xmlTextWriter *xml, const char *name, uint64_t number)
{
    char digits[MAX_DIGITS];

    xml_attribute(xml, name, span_between(digits, put_number(digits, number)));
}

/* Four decimals; 0 and 1 only if exactly so. Nothing of nothing is 0. */
static void add_rate(xmlTextWriter *xml, const char *name, struct ratio ratio)
{
    enum { SCALE = 10000 };
    char text[1 + MAX_DIGITS] = "0";

    assert(ratio.hit <= ratio.found);
    if (ratio.hit == 0 || ratio.hit == ratio.found) {
        xml_attribute(xml, name, ratio.hit > 0 ? SPAN("1.0") : SPAN("0.0"));
        return;
    }
    uint64_t scaled = (ratio.hit * SCALE + ratio.found / 2) / ratio.found;
    /* Adding SCALE supplies the leading zeros, and a digit for the point to replace. */
    char *end = put_number(text + 1, SCALE + MIN(MAX(scaled, 1), SCALE - 1));
    text[1] = '.';
    xml_attribute(xml, name, span_between(text, end));
}

void xml_rates(xmlTextWriter *xml, struct ratio lines, struct ratio branches)
{
    add_rate(xml, "line-rate", lines);
    add_rate(xml, "branch-rate", branches);
    xml_attribute(xml, "complexity", SPAN("0"));
}

const struct tallied *tally_make_unique(struct name_tally *tally, struct buffer *name,
                                        const char *separator)
{
    bool is_new;
    size_t plain_size = name->size;
    struct tallied *first =
        name_intern(&tally->set, &tally->arena, buffer_span(name), sizeof *first, &is_new);

    while (!is_new) {
        name->size = plain_size;
        buffer_add_string(name, separator);
        buffer_add_number(name, ++first->repeats + 1);
        name_intern(&tally->set, &tally->arena, buffer_span(name), sizeof *first, &is_new);
    }
    return first;
}

void tally_free(struct name_tally *tally)
{
    name_set_free(&tally->set);
    arena_free(&tally->arena);
    *tally = (struct name_tally){ 0 };
}
