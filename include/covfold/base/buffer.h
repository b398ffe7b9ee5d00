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

static inline void buffer_set(struct buffer *buffer, struct span text)
{
    buffer->size = 0;
    buffer_add(buffer, text);
}

static inline void buffer_add_string(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, span_of(text));
}

static inline void buffer_add_char(struct buffer *buffer, char c)
{
    buffer_add(buffer, (struct span){ &c, 1 });
}

/* Appends `text` and an LF. */
static inline void buffer_add_line(struct buffer *buffer, struct span text)
{
    buffer_add(buffer, text);
    buffer_add_char(buffer, '\n');
}

/* The put_*() functions write into room that is there already, and return their end. */
static ALWAYS_INLINE char *put_span(char *at, struct span text)
{
    memcpy(at, text.data, text.size);
    return at + text.size;
}

#define EIGHT_DIGITS 100000000
#define ASCII_ZEROS 0x3030303030303030U

/* A digit a byte, the first lowest. Each step splits every part in two, dividing by multiplying. */
static inline uint64_t eight_digits(uint64_t number)
{
    uint64_t fours = number / 10000 | number % 10000 << 32;
    uint64_t high = (fours * 10486 >> 20) & 0x0000007F0000007F;
    uint64_t pairs = high | (fours - high * 100) << 16;

    high = (pairs * 103 >> 10) & 0x000F000F000F000F;
    return high | (pairs - high * 10) << 8;
}

char *put_long_number(char *at, uint64_t number);

/* Writes `number` in decimal and returns its end. May write to all of MAX_DIGITS bytes. */
static ALWAYS_INLINE char *put_number(char *at, uint64_t number)
{
    if (number >= EIGHT_DIGITS)
        return put_long_number(at, number);
    uint64_t digits = eight_digits(number);
    unsigned zeros = (unsigned)__builtin_ctzll(digits | 1ULL << 56) / 8;

    digits = little_endian((digits + ASCII_ZEROS) >> 8 * zeros);
    memcpy(at, &digits, sizeof digits);
    return at + sizeof digits - zeros;
}

/* The same, and faster where the size of the number is predictable, as a line number's is. */
static ALWAYS_INLINE char *put_small_number(char *at, uint64_t number)
{
    static const char pairs[] = "000102030405060708091011121314151617181920212223242526272829303132"
                                "3334353637383940414243444546474849"
                                "505152535455565758596061626364656667686970717273747576777879808182"
                                "8384858687888990919293949596979899";

    if (number < 10) {
        *at = (char)('0' + number);
        return at + 1;
    }
    if (number >= 10000)
        return put_number(at, number);
    size_t high = (uint32_t)number / 100, size = (high > 0) + (high > 9);
    memcpy(at, pairs + 2 * high + 2 - size, 2);
    memcpy(at + size, pairs + 2 * (number - 100 * high), 2);
    return at + size + 2;
}

static inline void buffer_add_number(struct buffer *buffer, uint64_t number)
{
    buffer->size = (size_t)(put_number(buffer_room(buffer, MAX_DIGITS), number) - buffer->data);
}

void buffer_repeat(struct buffer *buffer, char c, size_t times);
PRINTF_LIKE(2, 3) void buffer_format(struct buffer *buffer, const char *format, ...);
PRINTF_LIKE(2, 0) void buffer_vformat(struct buffer *buffer, const char *format, va_list values);

static inline struct span buffer_span(const struct buffer *buffer)
{
    return buffer->data ? (struct span){ buffer->data, buffer->size } : SPAN("");
}

/* The contents with a NUL after them, valid until the next change. */
static inline char *buffer_string(struct buffer *buffer)
{
    *buffer_room(buffer, 1) = '\0';
    return buffer->data;
}
