/* words.h - looks at the words and symbols of an outline's code. */
#pragma once

#include "covfold/base/span.h"

static inline bool is_any(char c, const char *symbols)
{
    return c && strchr(symbols, c);
}

static inline bool is_name_char(char c)
{
    return is_word_char(c) || c == '$' || (unsigned char)c >= 0x80;
}

/* NUL if it is empty. */
static inline char last_of(struct span code)
{
    return (char)(code.size > 0 ? code.data[code.size - 1] : 0);
}

/* Empty if the code ends with a symbol. */
static inline struct span last_word(struct span code)
{
    size_t start = code.size;

    while (start > 0 && is_word_char(code.data[start - 1]))
        start--;
    return span_after(code, start);
}

/* `words` are each between spaces. */
static inline bool word_is_among(struct span word, const char *words)
{
    return span_has_word(span_of(words), word);
}
