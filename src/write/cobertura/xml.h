/* xml.h - libxml2's writer, aimed at a buffer, and the spelling of names and rates.
 *
 * Values go through xml_escape() and are passed on raw, as libxml2 would write named escapes. */
#pragma once

#include <libxml/xmlwriter.h>

#include "../xml_text.h"
#include "covfold/base/buffer.h"
#include "covfold/model/totals.h"

xmlTextWriter *xml_open(struct buffer *out);
/* Brings the buffer up to date. */
void xml_flush(xmlTextWriter *xml);
void xml_close(xmlTextWriter *xml);

void xml_declaration(xmlTextWriter *xml);
void xml_start(xmlTextWriter *xml, const char *element);
/* Also ends the line. */
void xml_end(xmlTextWriter *xml);
void xml_raw(xmlTextWriter *xml, struct span escaped);
void xml_attribute(xmlTextWriter *xml, const char *name, struct span escaped);
void xml_number(xmlTextWriter *xml, const char *name, uint64_t number);
/* The three attributes that the DTD requires at every level. */
void xml_rates(xmlTextWriter *xml, struct ratio lines, struct ratio branches);

struct tallied {
    struct name name;
    uint64_t repeats;
};

/* Names that have been given out. All zeros is empty. */
struct name_tally {
    struct name_set set;
    struct arena arena;
};

/* Appends `separator` and a number to `name`, if that is what it takes to make it new.
 * Returns the tally of `name` as it was given. */
const struct tallied *tally_make_unique(struct name_tally *tally, struct buffer *name,
                                        const char *separator);
/* Leaves the tally empty and usable. */
void tally_free(struct name_tally *tally);
