/* gzip out (RFC 1952), from pieces that threads compress on their own. */
#include "covfold/base/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include "covfold/base/memory.h"

/* On tracefiles, higher levels cost far more time than they save space. */
enum { LEVEL = 3, MEMORY_LEVEL = 8, STEP = 1 << 20 };

void gzip_add_header(struct buffer *out)
{
    /* Deflate, with no name and no time, on Unix. */
    buffer_add(out, SPAN("\x1f\x8b\x08\0\0\0\0\0\0\x03"));
}

struct gzip_sum gzip_add_piece(struct buffer *out, struct span plain)
{
    struct gzip_sum sum = { (uint32_t)crc32_z(0, (const Bytef *)plain.data, plain.size),
                            plain.size };
    z_stream stream = { 0 };

    if (deflateInit2(&stream, LEVEL, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY))
        out_of_memory();
    while (plain.size > 0) {
        stream.next_in = (const Bytef *)plain.data;
        stream.avail_in = (uInt)MIN(plain.size, STEP);
        plain = span_after(plain, stream.avail_in);
        do {
            size_t room = deflateBound(&stream, stream.avail_in);
            stream.next_out = (Bytef *)buffer_room(out, room);
            stream.avail_out = (uInt)room;
            /* A sync flush ends on a whole byte, so that the next piece can follow. */
            deflate(&stream, Z_SYNC_FLUSH);
            out->size += room - stream.avail_out;
        } while (stream.avail_out == 0);
    }
    deflateEnd(&stream);
    return sum;
}

struct gzip_sum gzip_sum_join(struct gzip_sum first, struct gzip_sum second)
{
    return (struct gzip_sum){ (uint32_t)crc32_combine(first.crc, second.crc, (z_off_t)second.size),
                              first.size + second.size };
}

static void add_little_endian(struct buffer *out, uint32_t number)
{
    for (int shift = 0; shift < 32; shift += 8)
        buffer_add_char(out, (char)(number >> shift));
}

void gzip_add_trailer(struct buffer *out, struct gzip_sum sum)
{
    buffer_add(out, SPAN("\x03\0")); /* an empty final block */
    add_little_endian(out, sum.crc);
    add_little_endian(out, (uint32_t)sum.size);
}
