/* xml_input.h - walks an XML document as a stream, within limits, and with no DTD or entity. */
#pragma once

#include "input.h"

struct xml_input;

/* Any may be NULL. The root has depth 0. Text may come in several pieces. */
struct xml_handlers {
    void (*start)(void *context, struct xml_input *xml, const char *element, int depth);
    void (*end)(void *context, struct xml_input *xml, const char *element);
    void (*text)(void *context, struct span text);
    void (*instruction)(void *context, const char *target, const char *text);
};

/* Reports whatever is wrong with the XML or the stream. Then some elements may not have ended. */
void xml_input_walk(struct input *input, const struct xml_handlers *handlers, void *context);

/* Appends the names of the root and its first child to `names`, and leaves the stream unread.
 * Returns false if it has reported that the XML does not get that far. */
bool xml_input_outline(struct input *input, struct strings *names);

/* The rest are for handlers. */

uint64_t xml_line(const struct xml_input *xml);
/* An attribute of the element that is starting, trimmed. Its `data` is NULL if it is absent. */
struct span xml_value(const struct xml_input *xml, const char *name);
/* Reads an attribute that is all digits. If it is not, reports that and returns false. */
bool xml_read_number(struct xml_input *xml, const char *name, uint32_t *number);
/* Reports an element that cannot be used, and returns false. */
bool xml_malformed(struct xml_input *xml, const char *cause);

/* Names are short, and most differ at once: a call of strcmp() would take longer. */
static inline bool xml_is(const char *name, const char *wanted)
{
    for (; *name == *wanted; name++, wanted++)
        if (*name == '\0')
            return true;
    return false;
}
