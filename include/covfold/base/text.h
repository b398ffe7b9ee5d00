/* text.h - turns users' bytes into text that is safe to show. */
#pragma once

#include "covfold/base/buffer.h"

/* What to write in place of each ASCII character; NULL keeps it. Letters, digits, '_' and the
 * space are always kept. */
struct escapes {
    const char *ascii[128];
};

/* Appends `bytes` as valid UTF-8 that XML accepts too. Bytes that are not UTF-8, U+FFFE, U+FFFF
 * and control characters without an escape become U+FFFD. `escapes` may be NULL. */
void text_append(struct buffer *out, struct span bytes, const struct escapes *escapes);

/* The number of characters in valid UTF-8. */
size_t text_length(struct span text);

struct time_text {
    char text[32];
};

/* Such as "2020-01-02T03:04:05Z". The first DATE_SIZE bytes are the day. */
struct time_text time_text(int64_t seconds);
enum { DATE_SIZE = sizeof "2020-01-02" - 1 };

/* Replaces `text`, which is in `charset`, by the same in UTF-8. Returns false with errno set, and
 * `text` as it was. */
bool text_convert(struct buffer *text, const char *charset);

/* Changes valid UTF-8, from the start of a line at `from`, so that no CI service takes a part of it
 * for a command, as they do a line that starts with "::", and "##[" or "##vso[" anywhere. For all
 * that people read in a log. */
void text_disarm(struct buffer *text, size_t from);
