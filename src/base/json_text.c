#include "covfold/base/json_text.h"

#include "covfold/base/text.h"

static bool follows_value(const struct buffer *out)
{
    return out->size > 0 && !strchr("{[ ", out->data[out->size - 1]);
}

static void start_value(struct buffer *out, const char *key)
{
    if (follows_value(out))
        buffer_add(out, SPAN(", "));
    if (key) {
        buffer_add_char(out, '"');
        buffer_add_string(out, key);
        buffer_add(out, SPAN("\": "));
    }
}

void json_put_start(struct buffer *out, const char *key, char bracket)
{
    start_value(out, key);
    buffer_add_char(out, bracket);
}

void json_put_number(struct buffer *out, const char *key, uint64_t number)
{
    start_value(out, key);
    buffer_add_number(out, number);
}

void json_put_fraction(struct buffer *out, const char *key, double number)
{
    start_value(out, key);
    buffer_format(out, "%.4f", number);
}

void json_put_text(struct buffer *out, const char *key, struct span text)
{
    static const struct escapes json = {
        .ascii = { ['"'] = "\\\"", ['\\'] = "\\\\", ['\t'] = "\\t", ['\n'] = "\\n" },
    };

    start_value(out, key);
    buffer_add_char(out, '"');
    text_append(out, text, &json);
    buffer_add_char(out, '"');
}

void json_put_key(struct buffer *out, struct span key)
{
    json_put_text(out, NULL, key);
    buffer_add(out, SPAN(": "));
}

void json_put_word(struct buffer *out, const char *key, const char *word)
{
    start_value(out, key);
    buffer_add_string(out, word);
}

void json_put_break(struct buffer *out, size_t indent)
{
    buffer_add_string(out, follows_value(out) ? ",\n" : "\n");
    buffer_repeat(out, ' ', indent);
}
