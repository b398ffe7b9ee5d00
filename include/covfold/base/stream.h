/* stream.h - the bytes of a file or pipe, inflated if they begin as gzip. One thread at a time. */
#pragma once

#include "covfold/base/buffer.h"

struct stream;

/* "-" is standard input. Returns NULL with errno set. */
struct stream *stream_open(const char *path);
/* Reads from `descriptor`, and closes it in the end. */
struct stream *stream_adopt(int descriptor);
/* Accepts NULL. */
void stream_close(struct stream *stream);

/* Returns fewer than `size` bytes only at the end, or on a failure. */
size_t stream_read(struct stream *stream, char *bytes, size_t size);
/* The first few hundred bytes, which stream_read() will still deliver. Call it before that. */
struct span stream_peek(struct stream *stream);
/* Why the stream ended early, or NULL. */
const char *stream_failure(const struct stream *stream);

/* Replaces `text` by a whole text file, such as a list or a diff, less its byte-order mark.
 * Returns NULL, or why it failed. */
const char *read_text_file(const char *path, struct buffer *text);
/* Says why bytes that begin so cannot be read as text (UTF-16, say), or returns NULL. */
const char *text_encoding_fault(struct span start);

/* How messages call an input. */
static inline const char *input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}
