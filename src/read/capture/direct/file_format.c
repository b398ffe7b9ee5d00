#include "file_format.h"

/* "408*" is 4.8. From GCC 7 on, "A73*" is 7.3 and "B22*" is 12.2. */
static struct format_version decode_version(uint32_t word)
{
    unsigned first = word >> 24, second = word >> 16 & 0xF, third = word >> 8 & 0xF;

    if (first >= 'A')
        return (struct format_version){ (first - 'A') * 10 + second, third };
    return (struct format_version){ first & 0xF, second * 10 + third };
}

bool cursor_open(struct cursor *cursor, struct span bytes, uint32_t magic,
                 struct file_header *header)
{
    uint32_t found;

    *cursor = (struct cursor){ .rest = bytes, .unit = WORD };
    found = take_word(cursor);
    cursor->swapped = found == __builtin_bswap32(magic);
    header->version = decode_version(take_word(cursor));
    header->stamp = take_word(cursor);
    if (header->version.major >= 12) {
        cursor->unit = 1;
        take_word(cursor); /* a checksum of the functions' checksums */
    }
    return (found == magic || cursor->swapped) && !cursor->overrun;
}
