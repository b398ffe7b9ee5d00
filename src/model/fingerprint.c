#include "covfold/model/fingerprint.h"

#include <sha1.h>

#include "covfold/base/buffer.h"

struct fingerprint fingerprint_of(struct span text)
{
    struct buffer lines = { 0 }, header = { 0 };
    struct fingerprint fingerprint;
    SHA1_CTX sha1;

    if (span_find(text, SPAN("\r"))) {
        for (struct span line; span_take_line(&text, &line);) {
            buffer_add(&lines, line);
            buffer_repeat(&lines, '\n', span_end(line) < span_end(text));
        }
        text = buffer_span(&lines);
    }
    buffer_format(&header, "blob %zu", text.size);
    SHA1Init(&sha1);
    SHA1Update(&sha1, (const uint8_t *)buffer_string(&header), header.size + 1);
    SHA1Update(&sha1, (const uint8_t *)text.data, text.size);
    SHA1End(&sha1, fingerprint.text);
    buffer_free(&header);
    buffer_free(&lines);
    return fingerprint;
}

bool is_fingerprint(struct span text)
{
    for (size_t i = 0; i < text.size; i++)
        if (!is_digit(text.data[i]) && (text.data[i] < 'a' || text.data[i] > 'f'))
            return false;
    return text.size == FINGERPRINT_SIZE;
}
