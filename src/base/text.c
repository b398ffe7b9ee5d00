#include "covfold/base/text.h"

#include <time.h>
#include <uniconv.h>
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
