/* json_scanner.h - pulls values out of JSON as it arrives, without building a tree.
 * After the first fault every call returns false or nothing, so callers check once, at the end. */
#pragma once

#include "covfold/base/stream.h"

enum { JSON_MAX_DEPTH = 32, JSON_MAX_STRING = 64 << 20 };

/* Set `rest`, `more` or both, and leave the others zero. */
struct json_scanner {
    struct span rest;    /* the bytes at hand */
    struct stream *more; /* those that follow, or NULL */
    const char *fault;
    uint64_t fault_at;   /* within `more` */
    bool ended;          /* the input has run out */
    uint64_t bytes_read; /* from `more` */

    /* The scanner's own. */
    bool first_item;
    bool value_waits; /* nothing has been taken since the last key */
    struct buffer window, text;
};

void json_scanner_free(struct json_scanner *json);
/* Keeps the first fault, and returns false. */
bool json_fail(struct json_scanner *json, const char *fault);

/* Moves to the next line that starts an object. Returns false if there is none. */
bool json_find_document(struct json_scanner *json);

/* The first byte of the next value, or -1 at the end. */
int json_peek(struct json_scanner *json);

/* for (json_open(json, '{'); json_next_member(json, &key);) may take the member's value in each
 * round; one that is left is skipped.
 * for (json_open(json, '['); json_next_element(json);) must take or skip each. */
void json_open(struct json_scanner *json, char bracket);
bool json_next_member(struct json_scanner *json, struct span *key);
bool json_next_element(struct json_scanner *json);

/* Strings and keys are valid until the next call. They need not be UTF-8. */
struct span json_take_string(struct json_scanner *json);
bool json_take_boolean(struct json_scanner *json);
/* Saturates, and drops a fraction. A negative number gives 0 and sets `*negative`. */
uint64_t json_take_number(struct json_scanner *json, bool *negative);
void json_skip_value(struct json_scanner *json);
