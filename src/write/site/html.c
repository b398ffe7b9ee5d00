#include "html.h"

#include "covfold/base/text.h"

void html_add_text(struct buffer *out, struct span text)
{
    static const struct escapes escapes = { {
        ['&'] = "&amp;",
        ['<'] = "&lt;",
        ['>'] = "&gt;",
        ['"'] = "&quot;",
        ['\t'] = " ",
        ['\n'] = "\n",
    } };

    text_append(out, text, &escapes);
}

static bool is_utf8_continuation(char c)
{
    return (c & 0xC0) == 0x80;
}

void html_add_excerpt(struct buffer *out, struct span text, size_t limit)
{
    if (text.size <= limit) {
        html_add_text(out, text);
        return;
    }
    while (limit > 0 && is_utf8_continuation(text.data[limit]))
        limit--;
    html_add_text(out, (struct span){ text.data, limit });
    buffer_add(out, SPAN("…"));
}

static bool stands_for_itself(char c)
{
    return ((c >= ' ') & (c <= '~') & (c != '<') & (c != '&')) | (c == '\n') | (c == '\t') |
           (c == '\r');
}

/* Nearly every byte of a site's input comes through here, so plain ones are tested in blocks,
 * which compilers turn into vector instructions. */
static size_t count_plain_bytes(struct span text)
{
    enum { BLOCK = 16 };
    size_t count = 0;

    for (; count + BLOCK <= text.size; count += BLOCK) {
        unsigned char others = 0;

        for (size_t i = 0; i < BLOCK; i++)
            others |= !stands_for_itself(text.data[count + i]);
        if (others)
            break;
    }
    while (count < text.size && stands_for_itself(text.data[count]))
        count++;
    return count;
}

void html_add_source(struct buffer *out, struct span text)
{
    static const struct escapes escapes = { {
        ['&'] = "&amp;",
        ['<'] = "&lt;",
        ['\f'] = " ",
        ['\v'] = " ",
    } };

    while (text.size > 0) {
        size_t plain = count_plain_bytes(text);
        size_t end = plain;

        while (end < text.size && !stands_for_itself(text.data[end]))
            end++;
        buffer_add(out, (struct span){ text.data, plain });
        text_append(out, span_between(text.data + plain, text.data + end), &escapes);
        text = span_after(text, end);
    }
}

void html_add_address(struct buffer *out, struct span path)
{
    static const char hex[] = "0123456789ABCDEF";

    for (size_t i = 0; i < path.size; i++) {
        char c = path.data[i];
        char encoded[] = { '%', hex[(unsigned char)c >> 4], hex[c & 15] };

        if (is_word_char(c) || c == '/' || c == '-' || c == '.' || c == '~')
            buffer_add_char(out, c);
        else
            buffer_add(out, (struct span){ encoded, sizeof encoded });
    }
}
