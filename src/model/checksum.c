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

static struct checksum sum_parts(struct span before, struct span line, struct span after)
{
    const struct span parts[] = { before, line, after };
    uint8_t digest[MD5_DIGEST_LENGTH];
    MD5_CTX md5;

    MD5Init(&md5);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].size > 0)
            MD5Update(&md5, (const uint8_t *)parts[i].data, parts[i].size);
    MD5Final(digest, &md5);
    return encode(digest);
}

struct checksum checksum_of(struct span line)
{
    return sum_parts(SPAN(""), line, SPAN(""));
}

bool checksum_fits(const struct checksum *claimed, struct span line, uint32_t number)
{
    for (unsigned form = 0; form < (number == 1 ? 4 : 2); form++) {
        struct checksum actual = sum_parts(form & 2 ? BYTE_ORDER_MARK : SPAN(""), line,
                                           form & 1 ? SPAN("\r") : SPAN(""));

        if (strcmp(actual.text, claimed->text) == 0)
            return true;
    }
    return false;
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
