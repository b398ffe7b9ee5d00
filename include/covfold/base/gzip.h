/* gzip.h - gzip in and out, with ISA-L, or else with libdeflate and zlib, or else with zlib. */
#pragma once

#include "covfold/base/buffer.h"

#define GZIP_MAGIC SPAN("\x1f\x8b")

/* Decodes one member after another. */
struct inflater;

enum inflate_status { INFLATE_MORE, INFLATE_MEMBER_END, INFLATE_DAMAGED };

struct inflater *inflater_new(void);
void inflater_free(struct inflater *inflater);
/* How many bytes it should be given at once. */
size_t inflater_appetite(void);
/* Consumes from `packed` and writes up to `*size` bytes to `output`; sets `*size` to how many. */
enum inflate_status inflater_run(struct inflater *inflater, struct span *packed, char *output,
                                 size_t *size);

/* Replaces `out` by the text of one zlib stream. Returns false unless it is whole, with `size`
 * bytes. */
MUST_CHECK bool zlib_inflate(struct span packed, uint64_t size, struct buffer *out);

/* A member is made of a header, pieces that were compressed apart, and a trailer. */
struct gzip_sum {
    uint32_t crc;
    uint64_t size;
};

uint32_t gzip_crc(struct span bytes);

void gzip_add_header(struct buffer *out);
struct gzip_sum gzip_add_piece(struct buffer *out, struct span plain);
struct gzip_sum gzip_sum_join(struct gzip_sum first, struct gzip_sum second);
void gzip_add_trailer(struct buffer *out, struct gzip_sum sum);

/* Makes a whole member of a piece. */
typedef void gzip_member_fn(struct buffer *out, struct span plain);
/* NULL unless members are faster to make than pieces, as they are with libdeflate. */
gzip_member_fn *gzip_member_maker(void);
