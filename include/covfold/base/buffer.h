/* buffer.h - bytes that grow. All zeros is an empty buffer; `size = 0` empties one for reuse. */
#pragma once

#include <stdarg.h>

#include "covfold/base/span.h"

struct buffer {
    char *data;
    size_t size, capacity;
};

enum { MAX_DIGITS = 20 };

void buffer_grow(struct buffer *buffer, size_t extra);
void buffer_free(struct buffer *buffer);

/* Returns the end, with room for `extra` bytes. The caller adds what it used to `size`. */
static inline char *buffer_room(struct buffer *buffer, size_t extra)
{
    if (buffer->capacity - buffer->size <= extra)
        buffer_grow(buffer, extra);
    return buffer->data + buffer->size;
}

static inline void buffer_add(struct buffer *buffer, struct span text)
{
    if (text.size == 0)
        return;
    memcpy(buffer_room(buffer, text.size), text.data, text.size);
    buffer->size += text.size;
}

static inline void buffer_add_string(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, span_of(text));
}

static inline void buffer_add_char(struct buffer *buffer, char c)
{
    buffer_add(buffer, (struct span){ &c, 1 });
}

/* Writes `number` in decimal and returns its end. Needs room for MAX_DIGITS bytes. */
char *put_number(char *at, uint64_t number);

static inline void buffer_add_number(struct buffer *buffer, uint64_t number)
{
    buffer->size = (size_t)(put_number(buffer_room(buffer, MAX_DIGITS), number) - buffer->data);
}

void buffer_repeat(struct buffer *buffer, char c, size_t times);
PRINTF_LIKE(2, 3) void buffer_format(struct buffer *buffer, const char *format, ...);
PRINTF_LIKE(2, 0) void buffer_vformat(struct buffer *buffer, const char *format, va_list values);

static inline struct span buffer_span(const struct buffer *buffer)
{
    return (struct span){ buffer->data ? buffer->data : "", buffer->size };
}

/* The contents with a NUL after them, valid until the next change. */
static inline char *buffer_string(struct buffer *buffer)
{
    *buffer_room(buffer, 1) = '\0';
    return buffer->data;
}
