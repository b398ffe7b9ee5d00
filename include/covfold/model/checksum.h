/* checksum.h - a source line's MD5, in the form that tracefiles hold. */
#pragma once

#include "covfold/base/span.h"

struct checksum {
    char text[23]; /* base64 without padding */
};

/* `line` is without its line end. */
struct checksum checksum_of(struct span line);
/* Whether it is that of the line with this number. Producers differ on whether the CR of a CR LF,
 * or a byte-order mark, is part of a line. */
bool checksum_fits(const struct checksum *claimed, struct span line, uint32_t number);
/* Recognises an MD5 in hex, or in base64 with or without padding. */
bool checksum_parse(struct span text, struct checksum *checksum);
