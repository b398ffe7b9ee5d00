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

void html_add_source(struct buffer *out, struct span text)
{
    static const struct escapes escapes = { {
        ['&'] = "&amp;",
        ['<'] = "&lt;",
        ['\t'] = "\t",
        ['\n'] = "\n",
        ['\r'] = "\r",
        ['\f'] = " ",
        ['\v'] = " ",
    } };

    text_append(out, text, &escapes);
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
