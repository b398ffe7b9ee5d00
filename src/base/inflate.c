/* gzip in. */
#include "covfold/base/gzip.h"

#define ZLIB_CONST
#include <zlib.h>
#if defined(HAVE_ISAL)
#include <isa-l/igzip_lib.h>
#elif defined(HAVE_LIBDEFLATE)
#include <libdeflate.h>
#endif

#include "covfold/base/memory.h"

enum { LARGEST_STEP = 1 << 30, GZIP_WRAPPER = 16 };

struct inflater {
    z_stream stream;
    bool in_body;
    struct buffer member; /* if it was inflated whole */
    struct span unread;   /* of that */
#ifdef HAVE_ISAL
    struct inflate_state body;
#endif
};

size_t inflater_appetite(void)
{
#if defined(HAVE_LIBDEFLATE) && !defined(HAVE_ISAL)
    return 4 << 20;
#else
    return 64 << 10;
#endif
}

struct inflater *inflater_new(void)
{
    struct inflater *inflater = xcalloc(1, sizeof *inflater);

    if (inflateInit2(&inflater->stream, GZIP_WRAPPER + MAX_WBITS) != Z_OK)
        out_of_memory();
    return inflater;
}

void inflater_free(struct inflater *inflater)
{
    inflateEnd(&inflater->stream);
    buffer_free(&inflater->member);
    free(inflater);
}

static enum inflate_status run_zlib(z_stream *stream, int flush, struct span *packed, char *output,
                                    size_t *size)
{
    stream->next_in = (const Bytef *)packed->data;
    stream->avail_in = (uInt)MIN(packed->size, LARGEST_STEP);
    stream->next_out = (Bytef *)output;
    stream->avail_out = (uInt)MIN(*size, LARGEST_STEP);
    int result = inflate(stream, flush);
    *packed = span_between((const char *)stream->next_in, span_end(*packed));
    *size = (size_t)((char *)stream->next_out - output);
    if (result == Z_MEM_ERROR)
        out_of_memory();
    if (result != Z_STREAM_END)
        return result == Z_OK || result == Z_BUF_ERROR ? INFLATE_MORE : INFLATE_DAMAGED;
    inflateReset(stream);
    return INFLATE_MEMBER_END;
}

#ifdef HAVE_ISAL

/* ISA-L misreads a header that comes in two pieces, so zlib reads it, and stops after it. */
static enum inflate_status read_header(struct inflater *inflater, struct span *packed, char *output,
                                       size_t *size)
{
    enum { AT_A_BLOCK = 128 };
    enum inflate_status status = run_zlib(&inflater->stream, Z_BLOCK, packed, output, size);

    if (status == INFLATE_MORE && inflater->stream.data_type & AT_A_BLOCK) {
        inflateReset(&inflater->stream);
        isal_inflate_init(&inflater->body);
        inflater->body.crc_flag = ISAL_GZIP_NO_HDR_VER;
        inflater->in_body = true;
    }
    return status;
}

enum inflate_status inflater_run(struct inflater *inflater, struct span *packed, char *output,
                                 size_t *size)
{
    struct inflate_state *body = &inflater->body;

    if (!inflater->in_body)
        return read_header(inflater, packed, output, size);
    body->next_in = (uint8_t *)packed->data;
    body->avail_in = (uint32_t)MIN(packed->size, LARGEST_STEP);
    body->next_out = (uint8_t *)output;
    body->avail_out = (uint32_t)MIN(*size, LARGEST_STEP);
    int result = isal_inflate(body);
    *packed = span_between((const char *)body->next_in, span_end(*packed));
    *size = (size_t)((char *)body->next_out - output);
    if (result < 0)
        return INFLATE_DAMAGED;
    inflater->in_body = body->block_state != ISAL_BLOCK_FINISH;
    return inflater->in_body ? INFLATE_MORE : INFLATE_MEMBER_END;
}

static bool inflate_exactly(struct span packed, char *output, size_t size)
{
    struct inflate_state *state = xmalloc(sizeof *state);

    isal_inflate_init(state);
    state->crc_flag = ISAL_ZLIB;
    state->next_in = (uint8_t *)packed.data;
    state->avail_in = (uint32_t)packed.size;
    state->next_out = (uint8_t *)output;
    state->avail_out = (uint32_t)size;
    bool is_whole = isal_inflate_stateless(state) == ISAL_DECOMP_OK && state->avail_out == 0;

    free(state);
    return is_whole;
}

#elif defined(HAVE_LIBDEFLATE)

/* libdeflate is twice as fast as zlib, but must have all of a member at once, and room for it. */
enum { LARGEST_MEMBER = 24 << 20 };

static bool take_member(struct inflater *inflater, struct span *packed)
{
    enum { FLAGS_AT = 3, HAS_HEADER_CRC = 2 /* which libdeflate does not check */ };

    if (packed->size < sizeof(uint64_t) || packed->data[FLAGS_AT] & HAS_HEADER_CRC)
        return false;
    /* A member ends with its size, and most files are one. More room would be fresh memory. */
    size_t room = MIN(load_word(span_end(*packed) - sizeof(uint64_t)) >> 32, LARGEST_MEMBER);
    struct libdeflate_decompressor *unpacker = must_allocate(libdeflate_alloc_decompressor());
    enum libdeflate_result result;
    size_t taken, made;

    for (;; room = LARGEST_MEMBER) {
        char *text = buffer_room(&inflater->member, room);

        room = inflater->member.capacity;
        result = libdeflate_gzip_decompress_ex(unpacker, packed->data, packed->size, text, room,
                                               &taken, &made);
        if (result != LIBDEFLATE_INSUFFICIENT_SPACE || room >= LARGEST_MEMBER)
            break;
    }
    libdeflate_free_decompressor(unpacker);
    if (result != LIBDEFLATE_SUCCESS)
        return false;
    *packed = span_after(*packed, taken);
    inflater->unread = (struct span){ inflater->member.data, made };
    return true;
}

/* zlib takes the members that are too large, and finds what is wrong with the damaged ones. */
enum inflate_status inflater_run(struct inflater *inflater, struct span *packed, char *output,
                                 size_t *size)
{
    if (inflater->unread.size > 0 || (!inflater->in_body && take_member(inflater, packed))) {
        *size = MIN(*size, inflater->unread.size);
        memcpy(output, inflater->unread.data, *size);
        inflater->unread = span_after(inflater->unread, *size);
        return inflater->unread.size > 0 ? INFLATE_MORE : INFLATE_MEMBER_END;
    }
    enum inflate_status status = run_zlib(&inflater->stream, Z_NO_FLUSH, packed, output, size);

    inflater->in_body = status != INFLATE_MEMBER_END;
    return status;
}

static bool inflate_exactly(struct span packed, char *output, size_t size)
{
    struct libdeflate_decompressor *unpacker = must_allocate(libdeflate_alloc_decompressor());
    bool is_whole = libdeflate_zlib_decompress(unpacker, packed.data, packed.size, output, size,
                                               NULL) == LIBDEFLATE_SUCCESS;

    libdeflate_free_decompressor(unpacker);
    return is_whole;
}

#else

enum inflate_status inflater_run(struct inflater *inflater, struct span *packed, char *output,
                                 size_t *size)
{
    return run_zlib(&inflater->stream, Z_NO_FLUSH, packed, output, size);
}

static bool inflate_exactly(struct span packed, char *output, size_t size)
{
    uLongf got = size;

    return uncompress((Bytef *)output, &got, (const Bytef *)packed.data, packed.size) == Z_OK &&
           got == size;
}

#endif

bool zlib_inflate(struct span packed, uint64_t size, struct buffer *out)
{
    enum { BEST_RATIO = 1032 }; /* that deflate can reach */

    out->size = 0;
    if (MAX(size, packed.size) > LARGEST_STEP || size / BEST_RATIO > packed.size ||
        !inflate_exactly(packed, buffer_room(out, (size_t)size), (size_t)size))
        return false;
    out->size = (size_t)size;
    return true;
}
