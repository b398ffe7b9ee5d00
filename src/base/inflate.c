/* gzip in, with ISA-L or with zlib. */
#include "covfold/base/gzip.h"

#include "covfold/base/memory.h"

enum { LARGEST_STEP = 1 << 30 };

#ifdef HAVE_ISAL

#include <isa-l/igzip_lib.h>

struct inflater {
    struct inflate_state state;
};

struct inflater *inflater_new(void)
{
    struct inflater *inflater = xmalloc(sizeof *inflater);

    isal_inflate_init(&inflater->state);
    inflater->state.crc_flag = ISAL_GZIP;
    return inflater;
}

void inflater_free(struct inflater *inflater)
{
    free(inflater);
}

enum inflate_status inflater_run(struct inflater *inflater, struct span *input, char *output,
                                 size_t *size)
{
    struct inflate_state *state = &inflater->state;

    state->next_in = (uint8_t *)input->data;
    state->avail_in = (uint32_t)MIN(input->size, LARGEST_STEP);
    state->next_out = (uint8_t *)output;
    state->avail_out = (uint32_t)MIN(*size, LARGEST_STEP);
    int result = isal_inflate(state);
    *input = span_between((const char *)state->next_in, span_end(*input));
    *size = (size_t)((char *)state->next_out - output);
    if (result < 0)
        return INFLATE_DAMAGED;
    if (state->block_state != ISAL_BLOCK_FINISH)
        return INFLATE_MORE;
    isal_inflate_reset(state);
    state->crc_flag = ISAL_GZIP;
    return INFLATE_MEMBER_END;
}

#else

#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WRAPPER = 16 };

struct inflater {
    z_stream stream;
};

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
    free(inflater);
}

enum inflate_status inflater_run(struct inflater *inflater, struct span *input, char *output,
                                 size_t *size)
{
    z_stream *stream = &inflater->stream;

    stream->next_in = (const Bytef *)input->data;
    stream->avail_in = (uInt)MIN(input->size, LARGEST_STEP);
    stream->next_out = (Bytef *)output;
    stream->avail_out = (uInt)MIN(*size, LARGEST_STEP);
    int result = inflate(stream, Z_NO_FLUSH);
    *input = span_between((const char *)stream->next_in, span_end(*input));
    *size = (size_t)((char *)stream->next_out - output);
    if (result == Z_MEM_ERROR)
        out_of_memory();
    if (result != Z_STREAM_END)
        return result == Z_OK || result == Z_BUF_ERROR ? INFLATE_MORE : INFLATE_DAMAGED;
    inflateReset(stream);
    return INFLATE_MEMBER_END;
}

#endif
