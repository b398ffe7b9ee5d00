/* fingerprint.h - what a source's text is known by: git's blob id of it, with LF line ends. */
#pragma once

#include "covfold/base/span.h"

/* The first line of a .covfold file, which is the tracefile that can hold them. */
#define COVFOLD_HEADER "#covfold "

enum { COVFOLD_VERSION = 1, FINGERPRINT_SIZE = 40 };

struct fingerprint {
    char text[FINGERPRINT_SIZE + 1]; /* hex, in lower case */
};

struct fingerprint fingerprint_of(struct span text);
bool is_fingerprint(struct span text);
