#include "covfold/model/checksum.h"

#include <md5.h>

enum { BASE64_SIZE = sizeof(struct checksum) - 1, HEX_SIZE = 2 * MD5_DIGEST_LENGTH };

static struct checksum encode(const uint8_t digest[MD5_DIGEST_LENGTH])
{
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    struct checksum checksum = { 0 };

    for (unsigned i = 0; i < BASE64_SIZE; i++) {
        unsigned byte = i * 6 / 8, next = byte + 1 < MD5_DIGEST_LENGTH ? digest[byte + 1] : 0;
        checksum.text[i] = alphabet[(digest[byte] << 8 | next) >> (10 - i * 6 % 8) & 63];
    }
    return checksum;
}

struct checksum checksum_of(struct span line)
{
    uint8_t digest[MD5_DIGEST_LENGTH];
    MD5_CTX md5;

    MD5Init(&md5);
    if (line.size > 0)
        MD5Update(&md5, (const uint8_t *)line.data, line.size);
    MD5Final(digest, &md5);
    return encode(digest);
}

bool checksum_parse(struct span text, struct checksum *checksum)
{
    uint8_t digest[MD5_DIGEST_LENGTH] = { 0 };

    if (span_ends_with(text, SPAN("==")))
        text.size -= 2;
    if (text.size == BASE64_SIZE) {
        *checksum = (struct checksum){ 0 };
        memcpy(checksum->text, text.data, BASE64_SIZE);
        return true;
    }
    if (text.size != HEX_SIZE)
        return false;
    for (size_t i = 0; i < HEX_SIZE; i++) {
        int lower = text.data[i] | ' ';
        if (!is_digit(text.data[i]) && (lower < 'a' || lower > 'f'))
            return false;
        digest[i / 2] =
            (uint8_t)(digest[i / 2] << 4 | (lower < 'a' ? lower - '0' : lower - 'a' + 10));
    }
    *checksum = encode(digest);
    return true;
}
