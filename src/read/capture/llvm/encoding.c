#include "encoding.h"

#include <md5.h>

#include "covfold/base/gzip.h"

struct packed take_packed(struct cursor *cursor)
{
    uint64_t plain_size = take_number(cursor), packed_size = take_number(cursor);

    return (struct packed){ take_bytes(cursor, packed_size > 0 ? packed_size : plain_size),
                            packed_size > 0 ? plain_size : 0 };
}

bool unpack(struct packed packed, struct buffer *scratch, struct span *text)
{
    bool is_whole =
        packed.plain_size == 0 || zlib_inflate(packed.bytes, packed.plain_size, scratch);

    *text = packed.plain_size == 0 ? packed.bytes : buffer_span(scratch);
    return is_whole;
}

uint64_t reference_to(struct span text)
{
    char digest[MD5_DIGEST_LENGTH];
    MD5_CTX md5;

    MD5Init(&md5);
    MD5Update(&md5, (const uint8_t *)text.data, text.size);
    MD5Final((uint8_t *)digest, &md5);
    return load_word(digest);
}
