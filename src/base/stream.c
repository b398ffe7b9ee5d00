#include "covfold/base/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <poll.h>
#include <unistd.h>

#include "covfold/base/files.h"
#include "covfold/base/gzip.h"

enum { HEAD_SIZE = 512, STEP = 64 << 10 };

/* Bytes are read, then inflated if they are gzip, then converted if they are UTF-16. */
struct stream {
    int descriptor;
    bool started, at_end;
    const char *failure;
    off_t expected;    /* what a regular file had left when it was opened, less what was read */
    bool is_size_sure; /* files under /sys claim a size that they do not have, but have no blocks */

    struct inflater *inflater; /* NULL unless it is gzip */
    char *packed;
    size_t packed_room;
    struct span unread_packed;
    bool between_members;

    bool is_utf16;
    iconv_t converter;
    struct buffer unconverted;

    struct buffer ahead; /* made, for a peek or by the converter, before it was asked for */
    size_t delivered;    /* of `ahead` */
};

struct stream *stream_adopt(int descriptor)
{
    struct stream *stream = xcalloc(1, sizeof *stream);
    struct stat status;

    stream->descriptor = descriptor;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        stream->expected = status.st_size - lseek(descriptor, 0, SEEK_CUR);
        stream->is_size_sure = status.st_blocks > 0;
    }
    return stream;
}

void stream_keep_bytes(struct stream *stream)
{
    assert(!stream->started);
    stream->started = true;
}

bool is_standard_input(const char *path)
{
    struct stat named, standard;

    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0 ||
        strcmp(path, "/dev/fd/0") == 0 || strcmp(path, "/proc/self/fd/0") == 0)
        return true;
    return fstat(STDIN_FILENO, &standard) == 0 &&
           (S_ISFIFO(standard.st_mode) || S_ISSOCK(standard.st_mode)) && stat(path, &named) == 0 &&
           file_id_compare(file_id_of(&named), file_id_of(&standard)) == 0;
}

struct stream *stream_open(const char *path)
{
    int descriptor = is_standard_input(path) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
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
    if (stream->is_utf16)
        iconv_close(stream->converter);
    free(stream->packed);
    buffer_free(&stream->unconverted);
    buffer_free(&stream->ahead);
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
            if (got < 0 || (stream->is_size_sure && stream->expected > 0))
                stream->failure = got < 0 ? strerror(errno) : "the file shrank while it was read";
        }
    }
    return filled;
}

/* `known` bytes are there already. */
static void read_packed(struct stream *stream, size_t known)
{
    known += read_raw(stream, stream->packed + known, stream->packed_room - known);
    stream->unread_packed = (struct span){ stream->packed, known };
}

static size_t read_inflated(struct stream *stream, char *bytes, size_t size)
{
    struct span *packed = &stream->unread_packed;
    size_t filled = 0;

    while (filled < size && !stream->failure) {
        if (packed->size == 0)
            read_packed(stream, 0);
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

static size_t add_unpacked(struct stream *stream, struct buffer *to, size_t size)
{
    size_t got = (stream->inflater ? read_inflated : read_raw)(stream, buffer_room(to, size), size);

    to->size += got;
    return got;
}

/* Returns false when there is no more. */
static bool add_converted(struct stream *stream)
{
    struct buffer *from = &stream->unconverted, *to = &stream->ahead;
    bool has_more = add_unpacked(stream, from, STEP) > 0;
    size_t room = 2 * from->size + sizeof(uint32_t);
    char *in = from->data, *out = buffer_room(to, room);

    if (iconv(stream->converter, &in, &from->size, &out, &room) == (size_t)-1 &&
        (errno != EINVAL || !has_more) && !stream->failure)
        stream->failure = "the UTF-16 text is damaged or cut off";
    to->size = (size_t)(out - to->data);
    memmove(from->data, in, from->size);
    return has_more && !stream->failure;
}

static void start(struct stream *stream)
{
    struct buffer *head = &stream->ahead;

    stream->started = true;
    add_unpacked(stream, head, HEAD_SIZE);
    if (span_starts_with(buffer_span(head), GZIP_MAGIC)) {
        stream->inflater = inflater_new();
        stream->packed_room = inflater_appetite();
        if (stream->is_size_sure && stream->expected >= 0)
            stream->packed_room = MIN(stream->packed_room, HEAD_SIZE + (size_t)stream->expected);
        stream->packed = memcpy(xmalloc(stream->packed_room), head->data, head->size);
        read_packed(stream, head->size);
        head->size = 0;
        add_unpacked(stream, head, HEAD_SIZE);
    }
    struct span first = buffer_span(head);
    if (span_starts_with(first, SPAN("\xFF\xFE")) || span_starts_with(first, SPAN("\xFE\xFF"))) {
        stream->converter = iconv_open("UTF-8", first.data[0] == '\xFF' ? "UTF-16LE" : "UTF-16BE");
        stream->is_utf16 = (intptr_t)stream->converter != -1;
        if (stream->is_utf16)
            buffer_add(&stream->unconverted, span_after(first, 2));
        else
            stream->failure = "the text is UTF-16, which this system's iconv cannot convert";
        stream->at_end |= !stream->is_utf16;
        head->size = 0;
    } else if (span_starts_with(first, BYTE_ORDER_MARK)) {
        stream->delivered = BYTE_ORDER_MARK.size;
    }
}

struct span stream_peek(struct stream *stream, size_t size)
{
    struct buffer *ahead = &stream->ahead;

    if (!stream->started)
        start(stream);
    if (ahead->size - stream->delivered < size) {
        ahead->size -= stream->delivered;
        if (stream->delivered > 0)
            memmove(ahead->data, ahead->data + stream->delivered, ahead->size);
        stream->delivered = 0;
        if (!stream->is_utf16)
            add_unpacked(stream, ahead, size - ahead->size);
        for (bool more = stream->is_utf16 && !stream->failure; more && ahead->size < size;)
            more = add_converted(stream);
    }
    return span_after(buffer_span(ahead), stream->delivered);
}

size_t stream_read(struct stream *stream, char *bytes, size_t size)
{
    struct span ahead = stream_peek(stream, 0);

    if (stream->is_utf16)
        ahead = stream_peek(stream, size);
    size_t known = MIN(size, ahead.size);
    memcpy(bytes, ahead.data, known);
    stream->delivered += known;
    if (stream->is_utf16)
        return known;
    return known +
           (stream->inflater ? read_inflated : read_raw)(stream, bytes + known, size - known);
}

const char *stream_failure(const struct stream *stream)
{
    return stream->failure;
}

bool stream_is_converted(const struct stream *stream)
{
    return stream->is_utf16;
}

const char *stream_read_all(struct stream *stream, enum size_limit limit, struct buffer *text)
{
    static const struct {
        size_t size;
        const char *excess;
    } limits[] = { [SETTINGS_LIMIT] = { 64 << 20, "it has 64 MiB or more" },
                   [SOURCE_LIMIT] = { 256 << 20, "it has 256 MiB or more" },
                   [DATA_LIMIT] = { 1 << 30, "it has 1 GiB or more" } };
    size_t expected = (size_t)MAX(stream->expected, 0), most = limits[limit].size;

    text->size = 0;
    for (size_t size = expected + 1; expected < most && text->size < most; size = STEP) {
        size_t got = stream_read(stream, buffer_room(text, size), size);

        text->size += got;
        if (got < size && text->size < most)
            return stream->failure;
    }
    text->size = 0;
    return limits[limit].excess;
}

const char *text_encoding_fault(struct span start)
{
    bool has_gaps = start.size >= 4 && !start.data[0] == !start.data[2] &&
                    !start.data[1] == !start.data[3] && !start.data[0] != !start.data[1];

    return has_gaps ? "the text looks like UTF-16, but has no byte-order mark; save it as UTF-8"
                    : NULL;
}

const char *read_text_file(const char *path, enum size_limit limit, struct buffer *text)
{
    struct stream *stream = stream_open(path);

    text->size = 0;
    if (!stream)
        return strerror(errno);
    const char *failure = stream_read_all(stream, limit, text);
    stream_close(stream);
    return failure ? failure : text_encoding_fault(buffer_span(text));
}

bool file_has_text(const char *path, size_t size, const char *wanted)
{
    struct stat status;
    struct stream *stream = is_regular_file(path, &status) ? stream_open(path) : NULL;
    bool is_there = stream && span_find(stream_peek(stream, size), span_of(wanted));

    stream_close(stream);
    return is_there;
}
