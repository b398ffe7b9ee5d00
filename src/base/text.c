#include "covfold/base/text.h"

#include <time.h>
#include <uniconv.h>
#include <unictype.h>
#include <unistr.h>

#define REPLACEMENT "\xEF\xBF\xBD"

/* What stands for the character at the start of `bytes`, or NULL if it stands for itself. */
static const char *substitute(struct span bytes, const struct escapes *escapes, size_t *size)
{
    ucs4_t character;

    *size = (size_t)u8_mbtouc(&character, (const uint8_t *)bytes.data, bytes.size);
    if (character < COUNT_OF(escapes->ascii) && escapes->ascii[character])
        return escapes->ascii[character];
    bool is_control = character < 0x20 || (character >= 0x7F && character < 0xA0);
    return is_control || (character >= 0xFFFD && character <= 0xFFFF) ? REPLACEMENT : NULL;
}

void text_append(struct buffer *out, struct span bytes, const struct escapes *escapes)
{
    static const struct escapes none;
    size_t clean = 0;

    if (!escapes)
        escapes = &none;
    while (clean < bytes.size) {
        unsigned char c = (unsigned char)bytes.data[clean];
        if (LIKELY(c >= ' ' && c <= '~' && !escapes->ascii[c])) {
            clean++;
            continue;
        }
        size_t size;
        const char *replacement = substitute(span_after(bytes, clean), escapes, &size);
        if (!replacement) {
            clean += size;
            continue;
        }
        buffer_add(out, (struct span){ bytes.data, clean });
        buffer_add_string(out, replacement);
        bytes = span_after(bytes, clean + size);
        clean = 0;
    }
    buffer_add(out, bytes);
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
