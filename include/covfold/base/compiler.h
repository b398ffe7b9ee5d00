/* compiler.h - the attributes that gcc and clang share, and two small helpers. */
#pragma once

#include <assert.h> /* on in the test builds: configure --enable-assert */

#define MUST_CHECK __attribute__((warn_unused_result))
#define PRINTF_LIKE(format_at, values_at) __attribute__((format(printf, format_at, values_at)))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
/* -1, 0 or 1, as qsort() wants it. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

enum { CACHE_LINE = 64 };
