#include "covfold/base/buffer.h"

#include <stdio.h>

#include "covfold/base/memory.h"

void buffer_grow(struct buffer *buffer, size_t extra)
{
    buffer->capacity = MAX(buffer->size + extra + 1, buffer->capacity + buffer->capacity / 2 + 64);
    buffer->data = xrealloc(buffer->data, buffer->capacity);
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){ 0 };
}

char *put_long_number(char *at, uint64_t number)
{
    uint64_t last = little_endian(eight_digits(number % EIGHT_DIGITS) + ASCII_ZEROS);

    at = put_number(at, number / EIGHT_DIGITS);
    memcpy(at, &last, sizeof last);
    return at + sizeof last;
}

void buffer_repeat(struct buffer *buffer, char c, size_t times)
{
    memset(buffer_room(buffer, times), c, times);
    buffer->size += times;
}

void buffer_vformat(struct buffer *buffer, const char *format, va_list values)
{
    for (size_t needed = 0;;) {
        char *end = buffer_room(buffer, needed);
        size_t room = buffer->capacity - buffer->size;
        va_list copy;

        va_copy(copy, values);
        int size = vsnprintf(end, room, format, copy);
        va_end(copy);
        if (size < 0)
            out_of_memory();
        needed = (size_t)size;
        if (needed < room) {
            buffer->size += needed;
            return;
        }
    }
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    buffer_vformat(buffer, format, values);
    va_end(values);
}
