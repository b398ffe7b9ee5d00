/* span.h - borrowed bytes with a length, and the steps that parsers take over them.
 * A span_take_*() that succeeds advances `rest`; one that fails leaves it alone. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

#include "covfold/base/compiler.h"

struct span {
    const char *data;
    size_t size;
};

#define SPAN(literal) ((struct span){ "" literal, sizeof(literal) - 1 })
/* The two arguments of printf's "%.*s". */
#define SPAN_ARG(span) (int)(span).size, (span).data
#define BYTE_ORDER_MARK SPAN("\xEF\xBB\xBF")

static inline struct span span_of(const char *text)
{
    return (struct span){ text, strlen(text) };
}

static inline struct span span_between(const char *start, const char *end)
{
    return (struct span){ start, (size_t)(end - start) };
}

static inline const char *span_end(struct span text)
{
    return text.data + text.size;
}

static inline struct span span_after(struct span text, size_t skipped)
{
    return (struct span){ text.data + skipped, text.size - skipped };
}

static inline bool span_starts_with(struct span text, struct span prefix)
{
    return text.size >= prefix.size &&
           (prefix.size == 0 || memcmp(text.data, prefix.data, prefix.size) == 0);
}

static inline bool span_equal(struct span a, struct span b)
{
    return a.size == b.size && span_starts_with(a, b);
}

static inline bool span_is_one_of(struct span word, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (span_equal(word, span_of(words[i])))
            return true;
    return false;
}

static inline bool span_is_any_case(struct span text, const char *word)
{
    return text.size == strlen(word) && strncasecmp(text.data, word, text.size) == 0;
}

static inline bool span_ends_with(struct span text, struct span suffix)
{
    return text.size >= suffix.size &&
           span_equal(span_after(text, text.size - suffix.size), suffix);
}

static inline bool span_take_prefix(struct span *rest, struct span prefix)
{
    if (!span_starts_with(*rest, prefix))
        return false;
    *rest = span_after(*rest, prefix.size);
    return true;
}

static inline bool span_take_char(struct span *rest, char wanted)
{
    return span_take_prefix(rest, (struct span){ &wanted, 1 });
}

/* Eight bytes as one number, with the first byte lowest on any processor. */
static inline uint64_t little_endian(uint64_t word)
{
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

static inline uint64_t load_word(const char *at)
{
    uint64_t word;

    memcpy(&word, at, sizeof word);
    return little_endian(word);
}

/* The <ctype.h> tests, for any byte and whatever the locale. */
static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* Of UTF-8. */
static inline bool is_continuation_byte(char c)
{
    return (c & 0xC0) == 0x80;
}

static inline bool is_word_char(char c)
{
    return is_digit(c) || c == '_' || ((c | ' ') >= 'a' && (c | ' ') <= 'z');
}

/* Empty if the text starts with a symbol. */
static inline struct span first_word(struct span text)
{
    size_t size = 0;

    while (size < text.size && is_word_char(text.data[size]))
        size++;
    return (struct span){ text.data, size };
}

/* Takes one or more digits. A number that is too large saturates. */
static inline bool span_take_u64(struct span *rest, uint64_t *number)
{
    size_t digits = 0;
    uint64_t value = 0;

    for (; digits < rest->size && is_digit(rest->data[digits]); digits++)
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, rest->data[digits] - '0', &value))
            value = UINT64_MAX;
    if (digits == 0)
        return false;
    *number = value;
    *rest = span_after(*rest, digits);
    return true;
}

/* Takes one or more digits. A number that is too large fails. */
static inline bool span_take_u32(struct span *rest, uint32_t *number)
{
    struct span after = *rest;
    uint64_t value;

    if (!span_take_u64(&after, &value) || value > UINT32_MAX)
        return false;
    *number = (uint32_t)value;
    *rest = after;
    return true;
}

/* Takes what comes before the next `separator`, or all that is left, and then the separator.
 * Fails when nothing is left. */
bool span_take_field(struct span *rest, char separator, struct span *field);
/* The same for lines, which end with LF, CR LF or CR. */
bool span_take_line(struct span *rest, struct span *line);

/* Orders by bytes. */
int span_compare(struct span a, struct span b);
/* The first or last occurrence, or NULL. */
const char *span_find(struct span text, struct span wanted);
const char *span_find_last(struct span text, struct span wanted);
/* `words` are each between spaces. */
bool span_has_word(struct span words, struct span word);
/* As span_take_line() takes them. */
size_t span_count_lines(struct span text);
struct span span_trim(struct span text);
