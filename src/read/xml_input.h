/* xml_input.h - walks an XML document as a stream, within limits, and with no DTD or entity. */
#pragma once

#include <libxml/xmlreader.h>

#include "covfold/base/diag.h"
#include "covfold/base/stream.h"

struct xml_input {
    struct diag *diag;
    const char *name;
    struct stream *stream; /* NULL if the document is in `bytes` */
    struct span bytes;

    uint64_t bytes_read;
    bool failed; /* and reported; it ends the walk */

    /* The walk's own. */
    xmlTextReader *xml;
    bool started;           /* past the white space before the document */
    uint64_t skipped_lines; /* in that white space */
    size_t attributes;      /* at most so many, in the tag that is being supplied */
};

struct xml_handlers {
    void (*start)(void *context, const char *element, int depth);
    void (*end)(void *context, const char *element);
    void (*text)(void *context, const char *text);
    void (*instruction)(void *context, const char *target, const char *text); /* may be NULL */
};

/* Reports whatever is wrong with the XML or the stream. */
void xml_input_walk(struct xml_input *input, const struct xml_handlers *handlers, void *context);

/* The rest are for handlers. */

struct place xml_input_place(const struct xml_input *input);
/* Ends the walk with an error that says what kind of document this is. */
void xml_input_refuse(struct xml_input *input, const char *kind);

struct xml_value {
    struct buffer text; /* empty if it is absent */
    bool is_present;
};

/* Replaces values[i] by the attribute names[i] of the element that has just started. */
void xml_input_attributes(struct xml_input *input, const char *const names[],
                          struct xml_value values[], size_t count);
