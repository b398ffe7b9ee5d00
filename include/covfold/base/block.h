/* block.h - tests of many bytes at once. Compilers turn these vectors into whatever the processor
 * has. */
#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "covfold/base/span.h"

enum { BLOCK = 16 };

typedef unsigned char block __attribute__((vector_size(BLOCK)));
/* What comparing blocks gives: -1 where it holds, else 0. */
typedef signed char block_test __attribute__((vector_size(BLOCK)));

static inline block load_block(const char *at)
{
    block bytes;

    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

static inline block_test is_between(block bytes, unsigned char first, unsigned char last)
{
    return (block)(bytes - first) <= (unsigned char)(last - first);
}

/* A bit for each byte, the first lowest. */
static inline unsigned bits_of(block_test test)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)test);
#else
    const uint64_t add_bytes = 0x0101010101010101;
    uint64_t halves[2];

    test &= (block_test){ 1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128 };
    memcpy(halves, &test, sizeof halves);
    return (unsigned)(halves[0] * add_bytes >> 56 | halves[1] * add_bytes >> 56 << 8);
#endif
}
