/* gzip out (RFC 1952), from pieces that threads compress on their own. */
#include "covfold/base/gzip.h"

#define ZLIB_CONST
#include <zlib.h>
#if defined(HAVE_ISAL)
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#elif defined(HAVE_LIBDEFLATE)
#include <libdeflate.h>
#endif

#include "covfold/base/memory.h"

/* On tracefiles, higher levels cost far more time than they save space. */
enum { ZLIB_LEVEL = 3, FAST_LEVEL = 1, MEMORY_LEVEL = 8, STEP = 1 << 20 };

void gzip_add_header(struct buffer *out)
{
    /* Deflate, with no name and no time, on Unix. */
    buffer_add(out, SPAN("\x1f\x8b\x08\0\0\0\0\0\0\x03"));
}

#ifdef HAVE_ISAL

uint32_t gzip_crc(struct span bytes)
{
    return crc32_gzip_refl(0, (const uint8_t *)bytes.data, bytes.size);
}

static void add_blocks(struct buffer *out, struct span plain)
{
    struct {
        struct isal_zstream stream;
        uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
    } *state = xmalloc(sizeof *state);
    struct isal_zstream *stream = &state->stream;

    while (plain.size > 0) {
        isal_deflate_stateless_init(stream);
        stream->level = FAST_LEVEL;
        stream->level_buf = state->tables;
        stream->level_buf_size = sizeof state->tables;
        stream->flush = FULL_FLUSH; /* ends on a whole byte, so that a piece can follow */
        stream->next_in = (uint8_t *)plain.data;
        stream->avail_in = (uint32_t)MIN(plain.size, STEP);
        plain = span_after(plain, stream->avail_in);
        stream->avail_out = (uint32_t)compressBound(stream->avail_in) + ISAL_DEF_MAX_HDR_SIZE;
        stream->next_out = (uint8_t *)buffer_room(out, stream->avail_out);
        if (isal_deflate_stateless(stream) != COMP_OK)
            out_of_memory();
        out->size += stream->total_out;
    }
    free(state);
}

#else

uint32_t gzip_crc(struct span bytes)
{
    return (uint32_t)crc32_z(0, (const Bytef *)bytes.data, bytes.size);
}

static void add_blocks(struct buffer *out, struct span plain)
{
    z_stream stream = { 0 };

    if (deflateInit2(&stream, ZLIB_LEVEL, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY))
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
}

#endif

struct gzip_sum gzip_add_piece(struct buffer *out, struct span plain)
{
    add_blocks(out, plain);
    return (struct gzip_sum){ gzip_crc(plain), plain.size };
}

#if defined(HAVE_LIBDEFLATE) && !defined(HAVE_ISAL)

static void add_member(struct buffer *out, struct span plain)
{
    struct libdeflate_compressor *packer = must_allocate(libdeflate_alloc_compressor(FAST_LEVEL));
    size_t room = libdeflate_gzip_compress_bound(packer, plain.size);

    out->size +=
        libdeflate_gzip_compress(packer, plain.data, plain.size, buffer_room(out, room), room);
    libdeflate_free_compressor(packer);
}

gzip_member_fn *gzip_member_maker(void)
{
    return add_member;
}

#else

gzip_member_fn *gzip_member_maker(void)
{
    return NULL;
}

#endif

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
