/* encoding.h - how LLVM writes numbers, names and compressed text, on little-endian machines. */
#pragma once

#include "../cursor.h"
#include "covfold/base/buffer.h"

enum { LONG = 8 };

static inline struct cursor cursor_over(struct span bytes)
{
    return (struct cursor){ bytes, .swapped = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ };
}

static ALWAYS_INLINE uint64_t take_long(struct cursor *cursor)
{
    struct span bytes = take_bytes(cursor, LONG);

    return bytes.size > 0 ? load_word(bytes.data) : 0;
}

/* LEB128: seven bits a byte, the lowest first. */
static ALWAYS_INLINE uint64_t take_number(struct cursor *cursor)
{
    uint64_t number = 0;

    for (unsigned shift = 0; LIKELY(cursor->rest.size > 0) && shift < 64; shift += 7) {
        uint8_t byte = (uint8_t)*cursor->rest.data;

        cursor->rest = span_after(cursor->rest, 1);
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (LIKELY(byte < 0x80))
            return number;
    }
    cursor->overrun = true;
    return 0;
}

/* A number that must be under `limit`. */
static ALWAYS_INLINE uint32_t take_below(struct cursor *cursor, uint64_t limit)
{
    uint64_t number = take_number(cursor);

    if (LIKELY(number < limit && number <= UINT32_MAX))
        return (uint32_t)number;
    cursor->overrun = true;
    return 0;
}

/* How many things follow, of which each takes a byte at least. */
static ALWAYS_INLINE uint32_t take_count(struct cursor *cursor)
{
    return take_below(cursor, cursor->rest.size);
}

/* The bytes that bring `size` to a multiple of LONG. */
static inline size_t padding_after(uint64_t size)
{
    return (size_t)(-size % LONG);
}

/* Text that may be compressed. */
struct packed {
    struct span bytes;
    uint64_t plain_size; /* 0 if `bytes` are the text */
};

struct packed take_packed(struct cursor *cursor);
/* The text may be in `scratch`. Returns false if it is damaged. */
bool unpack(struct packed packed, struct buffer *scratch, struct span *text);

/* What LLVM knows a function's name or a list of files by. */
uint64_t reference_to(struct span text);

/* For a name_set of things that are known by a reference. It borrows `reference`. */
static inline struct span reference_bytes(const uint64_t *reference)
{
    return (struct span){ (const char *)reference, sizeof *reference };
}
