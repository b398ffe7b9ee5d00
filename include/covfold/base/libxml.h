/* libxml.h - libxml2, loaded when it is first needed. It brings ICU and the C++ library with it,
 * and linking to them would double the time of a small merge. */
#pragma once

#include <libxml/xmlreader.h>
#include <libxml/xmlwriter.h>

/* clang-format off */
#define LIBXML_FUNCTIONS(X) \
    X(xmlFreeTextReader) \
    X(xmlFreeTextWriter) \
    X(xmlGetLineNo) \
    X(xmlInitParser) \
    X(xmlNewTextWriter) \
    X(xmlOutputBufferCreateIO) \
    X(xmlReaderForIO) \
    X(xmlTextReaderConstName) \
    X(xmlTextReaderConstValue) \
    X(xmlTextReaderCurrentNode) \
    X(xmlTextReaderDepth) \
    X(xmlTextReaderGetParserLineNumber) \
    X(xmlTextReaderIsEmptyElement) \
    X(xmlTextReaderLocatorLineNumber) \
    X(xmlTextReaderMoveToElement) \
    X(xmlTextReaderMoveToNextAttribute) \
    X(xmlTextReaderNodeType) \
    X(xmlTextReaderRead) \
    X(xmlTextReaderSetErrorHandler) \
    X(xmlTextWriterEndAttribute) \
    X(xmlTextWriterEndElement) \
    X(xmlTextWriterFlush) \
    X(xmlTextWriterStartAttribute) \
    X(xmlTextWriterStartDocument) \
    X(xmlTextWriterStartElement) \
    X(xmlTextWriterWriteRawLen)
/* clang-format on */

#define LIBXML_POINTER(name) __typeof__(name) *(name);

struct libxml {
    LIBXML_FUNCTIONS(LIBXML_POINTER)
};

/* Safe on any thread. If the library cannot be loaded, says so and abandons the run. */
const struct libxml *libxml(void);
