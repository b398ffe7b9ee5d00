/* unit.h - cmocka, and what the unit tests share. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "covfold/base/memory.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_span(span, expected)                                                                \
    do {                                                                                           \
        char *found = xspandup(span);                                                              \
        assert_string_equal(found, expected);                                                      \
        free(found);                                                                               \
    } while (0)

/* A seeded generator (Knuth's MMIX constants). */
static inline uint32_t random_below(uint64_t *seed, uint32_t bound)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33) % bound;
}
