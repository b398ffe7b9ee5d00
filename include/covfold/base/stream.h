/* stream.h - the bytes of a file or pipe: inflated if they begin as gzip, in UTF-8 if they begin
 * with UTF-16's byte-order mark, and without a mark. One thread at a time.
 *
 * Whatever reads a file that a user names opens it here, and only once, so that it may be a pipe.
 */
#pragma once

#include "covfold/base/buffer.h"

struct stream;

/* "-", /dev/stdin, or any other name of the pipe that standard input is. */
bool is_standard_input(const char *path);

/* Returns NULL with errno set. Standard input goes on from where its last reader stopped. */
struct stream *stream_open(const char *path);
/* Reads from `descriptor`, and closes it in the end. */
struct stream *stream_adopt(int descriptor);
/* Before the first read: delivers the bytes as they are, whatever they begin with. */
void stream_keep_bytes(struct stream *stream);
/* Accepts NULL. */
void stream_close(struct stream *stream);

/* Returns fewer than `size` bytes only at the end, or on a failure. */
size_t stream_read(struct stream *stream, char *bytes, size_t size);
/* At least the next `size` bytes, if there are so many. stream_read() will still deliver them.
 * They are valid until the next call. */
struct span stream_peek(struct stream *stream, size_t size);
/* Why the stream ended early, or NULL. */
const char *stream_failure(const struct stream *stream);
/* Whether the bytes so far were UTF-16 before they were delivered. */
bool stream_is_converted(const struct stream *stream);

/* The size from which a file is refused: before it is read, unless it is a pipe or compressed. */
enum size_limit {
    SETTINGS_LIMIT, /* 64 MiB, for what people write by hand */
    SOURCE_LIMIT,   /* 256 MiB */
    DATA_LIMIT,     /* 1 GiB, for lists, diffs and the like */
};

/* These replace `text` by a whole file. They return NULL, or why it failed. */
const char *stream_read_all(struct stream *stream, enum size_limit limit, struct buffer *text);
const char *read_text_file(const char *path, enum size_limit limit, struct buffer *text);
/* Whether it is a regular file, with `wanted` in about its first `size` bytes. */
bool file_has_text(const char *path, size_t size, const char *wanted);
/* Says why bytes that begin so cannot be read as text, or returns NULL. */
const char *text_encoding_fault(struct span start);

/* How messages call an input. */
static inline const char *input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}
