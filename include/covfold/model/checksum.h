/* checksum.h - a source line's MD5, in the form that tracefiles hold. */
#pragma once

#include "covfold/base/span.h"

struct checksum {
    char text[23]; /* base64 without padding */
};

/* `line` is without its line end. */
struct checksum checksum_of(struct span line);
/* Recognises an MD5 in hex, or in base64 with or without padding. */
bool checksum_parse(struct span text, struct checksum *checksum);
