#include "covfold/base/span.h"

#include "covfold/base/block.h"

bool span_take_field(struct span *rest, char separator, struct span *field)
{
    if (rest->size == 0)
        return false;
    const char *end = memchr(rest->data, separator, rest->size);
    struct span taken = end ? span_between(rest->data, end) : *rest;
    *rest = span_after(*rest, taken.size + (end != NULL));
    *field = taken;
    return true;
}

static size_t first_line_size(struct span text)
{
    size_t size = 0;

    for (; size + BLOCK <= text.size; size += BLOCK) {
        block bytes = load_block(text.data + size);
        unsigned ends = bits_of((bytes == '\n') | (bytes == '\r'));

        if (ends)
            return size + (size_t)__builtin_ctz(ends);
    }
    while (size < text.size && text.data[size] != '\n' && text.data[size] != '\r')
        size++;
    return size;
}

bool span_take_line(struct span *rest, struct span *line)
{
    if (rest->size == 0)
        return false;
    *line = (struct span){ rest->data, first_line_size(*rest) };
    *rest = span_after(*rest, line->size);
    span_take_char(rest, '\r');
    span_take_char(rest, '\n');
    return true;
}

int span_compare(struct span a, struct span b)
{
    size_t shared = a.size < b.size ? a.size : b.size;
    int order = shared > 0 ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : COMPARE(a.size, b.size);
}

const char *span_find(struct span text, struct span wanted)
{
    if (wanted.size == 0 || text.size < wanted.size)
        return wanted.size == 0 ? text.data : NULL;
    return memmem(text.data, text.size, wanted.data, wanted.size);
}

bool span_has_word(struct span words, struct span word)
{
    for (const char *at; word.size > 0 && (at = span_find(words, word));
         words = span_between(at + 1, span_end(words)))
        if (at[-1] == ' ' && at[word.size] == ' ')
            return true;
    return false;
}

static const char *last_byte(const char *text, char wanted, size_t size)
{
#ifdef HAVE_MEMRCHR
    return memrchr(text, wanted, size);
#else
    while (size-- > 0)
        if (text[size] == wanted)
            return text + size;
    return NULL;
#endif
}

const char *span_find_last(struct span text, struct span wanted)
{
    if (wanted.size == 0 || text.size < wanted.size)
        return wanted.size == 0 ? text.data : NULL;
    for (size_t starts = text.size - wanted.size + 1; starts > 0;) {
        const char *at = last_byte(text.data, wanted.data[0], starts);
        if (!at || memcmp(at, wanted.data, wanted.size) == 0)
            return at;
        starts = (size_t)(at - text.data);
    }
    return NULL;
}

struct span span_trim(struct span text)
{
    while (text.size > 0 && is_space(text.data[0]))
        text = span_after(text, 1);
    while (text.size > 0 && is_space(text.data[text.size - 1]))
        text.size--;
    return text;
}

size_t span_count_lines(struct span text)
{
    size_t lines = 0;

    /* No byte of a sum can overflow in one round. */
    while (text.size > BLOCK) {
        block sums = { 0 };

        for (unsigned i = 0; i < UINT8_MAX && text.size > BLOCK; i++) {
            block bytes = load_block(text.data), next = load_block(text.data + 1);

            sums -= (block)((bytes == '\n') | ((bytes == '\r') & (next != '\n')));
            text = span_after(text, BLOCK);
        }
        for (unsigned i = 0; i < BLOCK; i++)
            lines += sums[i];
    }
    for (struct span line; span_take_line(&text, &line);)
        lines++;
    return lines;
}
