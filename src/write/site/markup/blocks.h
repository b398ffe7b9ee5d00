/* blocks.h - copies of many bytes at once. Nearly every byte of a site's input is copied in short
 * pieces, where a branch for each size would take most of the time. */
#pragma once

#include "covfold/base/block.h"
#include "covfold/base/buffer.h"

enum {
    PADDING = 64,
    MARKUP_ROOM = 256, /* enough for any one stretch of tags and numbers in a source row */
};

/* Lets PADDING bytes be read past the end of any part of the contents, until they change. */
static inline struct span padded_span(struct buffer *buffer)
{
    memset(buffer_room(buffer, PADDING), 0, PADDING);
    return buffer_span(buffer);
}

/* The put_*() functions return the end of what they wrote. */
/* Reads and writes at least PADDING bytes. */
static ALWAYS_INLINE char *put_padded(char *at, struct span text)
{
    if (LIKELY(text.size <= PADDING))
        memcpy(at, text.data, PADDING);
    else
        memcpy(at, text.data, text.size);
    return at + text.size;
}

/* Keeps what was put in the buffer's room, up to `end`. */
static inline void keep_until(struct buffer *out, const char *end)
{
    out->size = (size_t)(end - out->data);
}

static ALWAYS_INLINE void add_padded(struct buffer *out, struct span text)
{
    keep_until(out, put_padded(buffer_room(out, text.size + PADDING), text));
}

enum { MAX_GROUPED_DIGITS = 2 * MAX_DIGITS + 6 };

/* Such as "38,999,970". May write to all of MAX_GROUPED_DIGITS bytes. */
static inline char *put_grouped_number(char *at, uint64_t number)
{
    if (number < 1000)
        return put_small_number(at, number);
    at = put_grouped_number(at, number / 1000);
    put_small_number(at, 1000 + number % 1000);
    *at = ',';
    return at + 4;
}

static inline void add_grouped_number(struct buffer *out, uint64_t number)
{
    keep_until(out, put_grouped_number(buffer_room(out, MAX_GROUPED_DIGITS), number));
}
