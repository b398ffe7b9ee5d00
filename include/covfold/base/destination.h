/* destination.h - what the name of an output stands for. */
#pragma once

#include <stdbool.h>

enum destination {
    DESTINATION_FILE,            /* is replaced whole, and need not exist */
    DESTINATION_STANDARD_OUTPUT, /* "-", or any other name of it */
    DESTINATION_STREAM,          /* a device, pipe or open descriptor: written to directly */
};

enum destination destination_of(const char *path);

/* The absolute path without links, also of what does not exist yet. The caller frees it. */
char *destination_resolve(const char *path);

/* Whether both exist, and are one file or directory. */
bool is_same_file(const char *a, const char *b);

#define REPLACES_AN_INPUT                                                                          \
    "this is an input, and an output would replace it; give the output its own name"
#define TWO_OUTPUTS_COLLIDE "two outputs go to '%s'; give each its own file"

/* Whether two outputs would end up in one file. Terminals and /dev/null take any number. */
bool destinations_collide(const char *a, const char *b);
