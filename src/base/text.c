#include "covfold/base/text.h"

#include <time.h>
#include <uniconv.h>
#include <unictype.h>
#include <unistr.h>

#include "covfold/base/block.h"

#define REPLACEMENT "\xEF\xBF\xBD"

/* Appends what stands for the first character, and returns its size. */
static size_t add_character(struct buffer *out, struct span bytes, const char *const *ascii)
{
    ucs4_t character = (unsigned char)*bytes.data;

    if (character < 0x80 && ascii[character]) {
        for (const char *escape = ascii[character]; *escape; escape++)
            buffer_add_char(out, *escape);
        return 1;
    }
    bytes.size = (size_t)u8_mbtouc(&character, (const uint8_t *)bytes.data, bytes.size);
    bool is_control = character < 0x20 || (character >= 0x7F && character < 0xA0);

    buffer_add(out, is_control || (character >= 0xFFFD && character <= 0xFFFF) ? SPAN(REPLACEMENT)
                                                                               : bytes);
    return bytes.size;
}

/* How many of BLOCK bytes are letters, digits or the commonest signs of names, before any other. */
static size_t plain_size(block bytes, const char *const *ascii)
{
    unsigned char colon = ascii[':'] ? ' ' : ':', comma = ascii[','] ? ' ' : ',';
    block_test plain = is_between(bytes | 0x20, 'a', 'z') | is_between(bytes, '0', '9') |
                       (bytes == '_') | (bytes == ' ') | (bytes == colon) | (bytes == comma);

    return (size_t)__builtin_ctz(~bits_of(plain));
}

void text_append(struct buffer *out, struct span bytes, const struct escapes *escapes)
{
    static const struct escapes none;
    const char *const *ascii = (escapes ? escapes : &none)->ascii;

    while (bytes.size > 0) {
        char *at = buffer_room(out, bytes.size);
        size_t size = BLOCK;

        for (; size == BLOCK && bytes.size > BLOCK; at += size, bytes = span_after(bytes, size)) {
            memcpy(at, bytes.data, BLOCK);
            size = plain_size(load_block(bytes.data), ascii);
        }
        const unsigned char *next = (const unsigned char *)bytes.data;
        bool is_plain = *next >= ' ' && *next <= '~' && !ascii[*next];

        *at = *bytes.data;
        out->size = (size_t)(at + is_plain - out->data);
        size = is_plain ? 1 : add_character(out, bytes, ascii);
        bytes = span_after(bytes, size);
    }
}

size_t text_length(struct span text)
{
    return u8_mbsnlen((const uint8_t *)text.data, text.size);
}

struct time_text time_text(int64_t seconds)
{
    struct time_text result = { "1970-01-01T00:00:00Z" };
    struct tm parts;

    if (gmtime_r(&(time_t){ seconds }, &parts) && parts.tm_year < 8000)
        strftime(result.text, sizeof result.text, "%FT%TZ", &parts);
    return result;
}

bool text_convert(struct buffer *text, const char *charset)
{
    size_t size = 0;
    uint8_t *converted = u8_conv_from_encoding(charset, iconveh_error, buffer_string(text),
                                               text->size, NULL, NULL, &size);

    if (converted)
        buffer_set(text, (struct span){ (const char *)converted, size });
    free(converted);
    return converted;
}

/* Whether `rest`, which follows "##", completes the start of a command. */
static bool names_a_service(struct span rest)
{
    return span_starts_with(rest, SPAN("[")) || span_starts_with(rest, SPAN("vso[")) ||
           span_starts_with(rest, SPAN("teamcity["));
}

/* Moves `size` bytes from the start of `rest`. */
static void pass_on(struct buffer *out, struct span *rest, size_t size)
{
    buffer_add(out, (struct span){ rest->data, size });
    *rest = span_after(*rest, size);
}

static void add_disarmed_line(struct buffer *out, struct span line)
{
    while (line.size > 0) {
        ucs4_t character;
        size_t size = (size_t)u8_mbtouc(&character, (const uint8_t *)line.data, line.size);

        if (!uc_is_property_white_space(character))
            break;
        pass_on(out, &line, size);
    }
    if (span_starts_with(line, SPAN("::")))
        buffer_add(out, SPAN("./"));
    for (const char *hash; (hash = span_find(line, SPAN("##")));) {
        pass_on(out, &line, (size_t)(hash + 1 - line.data));
        if (names_a_service(span_after(line, 1)))
            buffer_add_char(out, ' ');
    }
    buffer_add(out, line);
}

void text_disarm(struct buffer *text, size_t from)
{
    struct span rest = span_after(buffer_span(text), from);
    struct buffer safe = { 0 };

    while (rest.size > 0) {
        const char *newline = memchr(rest.data, '\n', rest.size);
        struct span line = span_between(rest.data, newline ? newline + 1 : span_end(rest));

        add_disarmed_line(&safe, line);
        rest = span_after(rest, line.size);
    }
    text->size = from;
    buffer_add(text, buffer_span(&safe));
    buffer_free(&safe);
}
