#include "covfold/base/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "covfold/base/gzip.h"
#include "covfold/base/memory.h"

enum { HEAD_SIZE = 512, PACKED_SIZE = 64 << 10, LARGEST_TEXT_FILE = 1 << 30 };

struct stream {
    int descriptor;
    bool started, at_end;
    const char *failure;
    off_t expected; /* what a regular file had left when it was opened, less what was read */

    char head[HEAD_SIZE];
    struct span unread_head;

    struct inflater *inflater; /* NULL for plain text */
    char *packed;
    struct span unread_packed;
    bool between_members;
};

struct stream *stream_adopt(int descriptor)
{
    struct stream *stream = xcalloc(1, sizeof *stream);
    struct stat status;

    stream->descriptor = descriptor;
    /* Files under /sys claim a size that they do not have, but have no blocks. */
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_blocks > 0)
        stream->expected = status.st_size - lseek(descriptor, 0, SEEK_CUR);
    return stream;
}

struct stream *stream_open(const char *path)
{
    int descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                            : open(path, O_RDONLY | O_CLOEXEC);
    return descriptor < 0 ? NULL : stream_adopt(descriptor);
}

void stream_close(struct stream *stream)
{
    if (!stream)
        return;
    close(stream->descriptor);
    if (stream->inflater)
        inflater_free(stream->inflater);
    free(stream->packed);
    free(stream);
}

static size_t read_raw(struct stream *stream, char *bytes, size_t size)
{
    size_t filled = 0;

    while (filled < size && !stream->at_end) {
        ssize_t got = read(stream->descriptor, bytes + filled, size - filled);
        if (got > 0) {
            filled += (size_t)got;
            stream->expected -= got;
        } else if (got < 0 && errno == EAGAIN) {
            poll(&(struct pollfd){ .fd = stream->descriptor, .events = POLLIN }, 1, -1);
        } else if (got == 0 || errno != EINTR) {
            stream->at_end = true;
            if (got < 0 || stream->expected > 0)
                stream->failure = got < 0 ? strerror(errno) : "the file shrank while it was read";
        }
    }
    return filled;
}

static size_t read_inflated(struct stream *stream, char *bytes, size_t size)
{
    struct span *packed = &stream->unread_packed;
    size_t filled = 0;

    while (filled < size && !stream->failure) {
        if (packed->size == 0)
            *packed =
                (struct span){ stream->packed, read_raw(stream, stream->packed, PACKED_SIZE) };
        if (stream->between_members) {
            if (packed->size == 0)
                break;
            /* Like gzip, pass over the zeros that pad a file to a block. */
            stream->between_members = span_take_char(packed, '\0');
            continue;
        }
        bool starved = packed->size == 0;
        size_t made = size - filled;
        enum inflate_status status = inflater_run(stream->inflater, packed, bytes + filled, &made);
        filled += made;
        stream->between_members = status == INFLATE_MEMBER_END;
        if (status == INFLATE_DAMAGED)
            stream->failure = "the gzip data is damaged";
        else if (status == INFLATE_MORE && starved && made == 0 && !stream->failure)
            stream->failure = "the gzip data is cut off";
    }
    return filled;
}

struct span stream_peek(struct stream *stream)
{
    if (stream->started)
        return stream->unread_head;
    stream->started = true;
    stream->unread_head = (struct span){ stream->head, read_raw(stream, stream->head, HEAD_SIZE) };
    if (span_starts_with(stream->unread_head, GZIP_MAGIC)) {
        stream->inflater = inflater_new();
        stream->packed = memcpy(xmalloc(PACKED_SIZE), stream->head, HEAD_SIZE);
        stream->unread_packed = (struct span){ stream->packed, stream->unread_head.size };
        stream->unread_head.size = read_inflated(stream, stream->head, HEAD_SIZE);
    }
    return stream->unread_head;
}

size_t stream_read(struct stream *stream, char *bytes, size_t size)
{
    struct span head = stream_peek(stream);
    size_t known = MIN(size, head.size);

    memcpy(bytes, head.data, known);
    stream->unread_head = span_after(head, known);
    return known +
           (stream->inflater ? read_inflated : read_raw)(stream, bytes + known, size - known);
}

const char *stream_failure(const struct stream *stream)
{
    return stream->failure;
}

static bool is_archive(struct span start)
{
    enum { TAR_MAGIC_AT = 257 };

    return span_starts_with(start, SPAN("PK\3\4")) ||
           span_starts_with(start, SPAN("\xFD"
                                        "7zXZ")) ||
           span_starts_with(start, SPAN("\x28\xB5\x2F\xFD")) ||
           (start.size > TAR_MAGIC_AT && start.data[TAR_MAGIC_AT - 1] == '\0' &&
            span_starts_with(span_after(start, TAR_MAGIC_AT), SPAN("ustar")));
}

const char *text_encoding_fault(struct span start)
{
    if (is_archive(start))
        return "this is a zip, tar, xz or zstd file; unpack it first";
    bool has_mark =
        span_starts_with(start, SPAN("\xFF\xFE")) || span_starts_with(start, SPAN("\xFE\xFF"));
    bool has_gaps = start.size >= 4 && !start.data[0] == !start.data[2] &&
                    !start.data[1] == !start.data[3] && !start.data[0] != !start.data[1];

    return has_mark || has_gaps ? "the text is UTF-16, as PowerShell's > writes it; save it as "
                                  "UTF-8, or convert it with `iconv -f UTF-16 -t UTF-8`"
                                : NULL;
}

const char *read_text_file(const char *path, struct buffer *text)
{
    struct stream *stream = stream_open(path);

    text->size = 0;
    if (!stream)
        return strerror(errno);
    const char *failure = text_encoding_fault(stream_peek(stream));
    span_take_prefix(&stream->unread_head, BYTE_ORDER_MARK);
    for (size_t got = 1; got > 0 && !failure; text->size += got) {
        got = stream_read(stream, buffer_room(text, PACKED_SIZE), PACKED_SIZE);
        failure = text->size > LARGEST_TEXT_FILE ? "it is larger than 1 GiB" : stream->failure;
    }
    stream_close(stream);
    return failure;
}
