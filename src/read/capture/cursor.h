/* cursor.h - takes numbers and bytes from the binary files of compilers. */
#pragma once

#include "covfold/base/span.h"

enum { WORD = 4 };

/* The unread part of a file or record. To read past its end gives zeros, and sets `overrun`. */
struct cursor {
    struct span rest;
    bool swapped; /* the byte order is not this machine's */
    bool overrun;
    uint8_t unit; /* of GCC's lengths: a word, or from GCC 12 on a byte */
};

static ALWAYS_INLINE uint32_t word_at(const char *at, bool swapped)
{
    uint32_t word;

    memcpy(&word, at, sizeof word);
    return swapped ? __builtin_bswap32(word) : word;
}

static ALWAYS_INLINE struct span take_bytes(struct cursor *cursor, uint64_t size)
{
    struct span bytes = { cursor->rest.data, (size_t)size };

    if (!LIKELY(size <= cursor->rest.size)) {
        cursor->overrun = true;
        cursor->rest.size = bytes.size = 0;
    }
    cursor->rest = span_after(cursor->rest, bytes.size);
    return bytes;
}

static ALWAYS_INLINE uint32_t take_word(struct cursor *cursor)
{
    struct span bytes = take_bytes(cursor, WORD);

    return bytes.size > 0 ? word_at(bytes.data, cursor->swapped) : 0;
}
