#include "plain_records.h"

#define EACH_BYTE(value) (0x0101010101010101u * (value))

/* The first byte is the lowest. */
static ALWAYS_INLINE uint64_t load_word(const char *at)
{
    uint64_t word;

    memcpy(&word, at, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/* Takes 1 to 7 digits and then `terminator`. There is no branch on the number of digits, which
 * the processor could not predict for a count. */
static ALWAYS_INLINE bool take_number(const char **at, char terminator, uint32_t *number)
{
    uint64_t digits = load_word(*at) ^ EACH_BYTE('0');
    /* The top bit of each byte that is above 9; a carry can only spoil bytes after the first. */
    uint64_t others = (digits | (digits + EACH_BYTE(0x80 - 10))) & EACH_BYTE(0x80);
    unsigned size = (unsigned)__builtin_ctzll(others | 1ULL << 63) / 8;

    if (size == 0 || (*at)[size] != terminator)
        return false;
    digits <<= 64 - 8 * size;
    /* Each step joins neighbours: to pairs, to fours, to all eight. */
    digits = (digits * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
    digits = (digits * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
    *number = (uint32_t)((digits * (10000ULL << 32 | 1)) >> 32);
    *at += size + 1;
    return true;
}

/* The same for a block or id, which usually has one digit. A leading zero makes an id text. */
static ALWAYS_INLINE bool take_small_number(const char **at, uint32_t *number)
{
    if (LIKELY((*at)[1] == ',')) {
        *number = (uint32_t)(**at - '0');
        *at += 2;
        return *number < 10;
    }
    return **at != '0' && take_number(at, ',', number);
}

const char *read_plain_lines(const char *at, const char *end, struct section *records)
{
    struct line *lines = records->lines.items;
    size_t count = records->lines.count, capacity = records->lines.capacity;

    while (at < end && count < capacity && memcmp(at, "DA:", 3) == 0) {
        const char *next = at + 3;
        uint32_t number, hits;
        if (!take_number(&next, ',', &number) || !take_number(&next, '\n', &hits) || number == 0)
            break;
        lines[count++] = (struct line){ hits, number };
        at = next;
    }
    records->lines.count = count;
    return at;
}

const char *read_plain_branches(const char *at, const char *end, struct section *records)
{
    struct branch *branches = records->branches.items;
    size_t count = records->branches.count, capacity = records->branches.capacity;

    while (at < end && count < capacity && memcmp(at, "BRDA:", 5) == 0) {
        const char *next = at + 5;
        uint32_t line, block, id, hits = 0;
        unsigned flags = 0;
        if (!take_number(&next, ',', &line) || line == 0)
            break;
        if (*next == 'e' || *next == 'f')
            flags = *next++ == 'e' ? BRANCH_EXCEPTION : BRANCH_FALLTHROUGH;
        if (!take_small_number(&next, &block) || !take_small_number(&next, &id))
            break;
        if (memcmp(next, "-\n", 2) == 0)
            next += 2;
        else if (take_number(&next, '\n', &hits))
            flags |= BRANCH_EVALUATED;
        else
            break;
        branches[count++] = (struct branch){ hits, NULL, block, line, id, flags };
        at = next;
    }
    records->branches.count = count;
    return at;
}
