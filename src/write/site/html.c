#include "html.h"

#include "covfold/base/text.h"

enum setting { IN_TEXT, IN_SOURCE };

static ALWAYS_INLINE bool stands_for_itself(char c, enum setting setting)
{
    bool plain = ((c >= ' ') & (c <= '~') & (c != '<') & (c != '&')) | (c == '\n');

    if (setting == IN_SOURCE)
        return plain | (c == '\t') | (c == '\r');
    return plain & (c != '>') & (c != '"');
}

/* Nearly every byte of a site's input comes through here, so plain ones are tested in blocks and
 * without branches, which compilers turn into vector instructions. */
static ALWAYS_INLINE size_t count_plain_bytes(struct span text, enum setting setting)
{
    enum { BLOCK = 16 };
    size_t count = 0;

    for (; count + BLOCK <= text.size; count += BLOCK) {
        unsigned char others = 0;

        for (size_t i = 0; i < BLOCK; i++)
            others |= !stands_for_itself(text.data[count + i], setting);
        if (others)
            break;
    }
    while (count < text.size && stands_for_itself(text.data[count], setting))
        count++;
    return count;
}

static ALWAYS_INLINE void add_escaped(struct buffer *out, struct span text, enum setting setting)
{
    static const struct escapes escapes = { {
        ['&'] = "&amp;",
        ['<'] = "&lt;",
        ['>'] = "&gt;",
        ['"'] = "&quot;",
        ['\t'] = " ",
        ['\f'] = " ",
        ['\v'] = " ",
    } };

    while (text.size > 0) {
        size_t size = count_plain_bytes(text, setting);

        buffer_add(out, (struct span){ text.data, size });
        text = span_after(text, size);
        if (span_take_char(&text, '<')) { /* by far the most common in C++ */
            buffer_add(out, SPAN("&lt;"));
            continue;
        }
        for (size = 0; size < text.size && !stands_for_itself(text.data[size], setting);)
            size++;
        if (size > 0)
            text_append(out, (struct span){ text.data, size }, &escapes);
        text = span_after(text, size);
    }
}

void html_add_text(struct buffer *out, struct span text)
{
    add_escaped(out, text, IN_TEXT);
}

void html_add_source(struct buffer *out, struct span text)
{
    add_escaped(out, text, IN_SOURCE);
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
