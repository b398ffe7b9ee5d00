/* scanner.h - the fast path: finds the lines of a tracefile, and reads runs of the records that
 * make up most of it. It reports nothing: grammar.c reads whatever it leaves.
 * The portable scanner and the AVX2 one leave different records, but never disagree on one. */
#pragma once

#include "covfold/model/records.h"

/* A scanner may read this many bytes past a text, and write this many offsets past an index. */
enum { SCANNER_PADDING = 64 };

/* Line i is from text + starts[i] up to the LF before text + starts[i + 1]. With every line known
 * beforehand, the processor can work on several records at once. */
struct lines {
    const char *text;
    const uint32_t *starts;
    size_t count;
};

static inline struct span line_at(struct lines lines, size_t index)
{
    return (struct span){ lines.text + lines.starts[index],
                          lines.starts[index + 1] - lines.starts[index] - 1 };
}

/* For AVX2: what 16 bytes of a record must be, given its kind, its size and where its first comma
 * is. Byte i must be from least[i] to least[i] + range[i]. */
struct shape {
    uint8_t least[16], range[16];
    uint8_t shuffle[16]; /* moves the line number and the count to the ends of the two halves */
    uint8_t unused[16];  /* a power of two is cheaper to index */
};

enum shape_kind { SHAPE_LINE, SHAPE_BRANCH, SHAPE_UNREACHED_BRANCH, SHAPE_KINDS };
enum { SHAPE_SIZES = 17, SHAPE_COMMAS = 16 };

struct match;
struct pattern;
struct scanner;

/* Appends the records from lines.starts[0] on, for as long as they have their plainest form.
 * Returns how many it read. `out` has room for lines.count of them. */
typedef size_t line_reader_fn(const struct scanner *scanner, struct lines lines, struct line *out);
typedef size_t branch_reader_fn(const struct scanner *scanner, struct lines lines,
                                struct branch *out);

struct scanner {
    /* Counts the LFs of a text that is padded with spaces. Sets `is_odd` if it has a CR or NUL. */
    size_t (*count_lines)(struct span text, bool *is_odd);
    const char *(*find_last)(struct span text, struct span wanted); /* as span_find_last() */
    /* Writes the offset after each LF, and returns how many. */
    size_t (*index)(struct span text, uint32_t *starts);
    /* See pattern.h. */
    bool (*take_pattern)(struct span *rest, const struct pattern *pattern, struct match *match);
    line_reader_fn *read_lines;      /* DA:LINE,COUNT */
    branch_reader_fn *read_branches; /* BRDA:LINE,[e|f]BLOCK,ID,COUNT with a number for ID */
    struct shape shapes[SHAPE_KINDS][SHAPE_SIZES][SHAPE_COMMAS]; /* for AVX2 */
};

/* The fastest that the processor has, unless $COVFOLD_PORTABLE is set. free() ends it. */
struct scanner *scanner_new(void);
/* Leaves `scanner` alone where there is no AVX2. */
void scanner_use_avx2(struct scanner *scanner);

#define EACH_BYTE(value) (0x0101010101010101U * (value))

/* How many of a word's bytes are digits before the first that is not, up to 7. */
static ALWAYS_INLINE unsigned leading_digits(uint64_t word)
{
    word ^= EACH_BYTE('0');
    /* The top bit of each byte that is above 9; a carry can only spoil bytes after the first. */
    uint64_t others = (word | (word + EACH_BYTE(0x80 - 10))) & EACH_BYTE(0x80);

    return (unsigned)__builtin_ctzll(others | 1ULL << 63) / 8;
}

/* The number in a word's first `size` bytes, which is not 0. */
static ALWAYS_INLINE uint32_t value_of_digits(uint64_t word, size_t size)
{
    word = word << (64 - 8 * size) & EACH_BYTE(0x0F);
    /* Each step joins neighbours: to pairs, to fours, to all eight. */
    word = (word * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
    word = (word * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
    return (uint32_t)((word * (10000ULL << 32 | 1)) >> 32);
}

/* Takes 1 to 7 digits and then `terminator`, reading 8 bytes. There is no branch on the number of
 * digits, which the processor could not predict for a count. */
static ALWAYS_INLINE bool scan_number(const char **at, char terminator, uint32_t *number)
{
    uint64_t word = load_word(*at);
    unsigned size = leading_digits(word);

    if (size == 0 || (*at)[size] != terminator)
        return false;
    *number = value_of_digits(word, size);
    *at += size + 1;
    return true;
}

/* The same for a block or id, which usually has one digit. A leading zero makes an id text. */
static ALWAYS_INLINE bool scan_small_number(const char **at, uint32_t *number)
{
    if (LIKELY((*at)[1] == ',')) {
        *number = (uint32_t)(**at - '0');
        *at += 2;
        return *number < 10;
    }
    return **at != '0' && scan_number(at, ',', number);
}

/* Reads one plain DA record. */
static ALWAYS_INLINE bool scan_line(const char *at, struct line *line)
{
    uint32_t number, hits;

    if (memcmp(at, "DA:", 3) != 0)
        return false;
    at += 3;
    if (!scan_number(&at, ',', &number) || !scan_number(&at, '\n', &hits) || number == 0)
        return false;
    *line = (struct line){ hits, number };
    return true;
}

/* Reads one plain BRDA record. */
static ALWAYS_INLINE bool scan_branch(const char *at, struct branch *branch)
{
    uint32_t line, block = 0, id = 0, hits = 0;
    unsigned flags = 0;

    if (memcmp(at, "BRDA:", 5) != 0)
        return false;
    at += 5;
    if (!scan_number(&at, ',', &line) || line == 0)
        return false;
    if (*at == 'e' || *at == 'f')
        flags = *at++ == 'e' ? BRANCH_EXCEPTION : BRANCH_FALLTHROUGH;
    if (!scan_small_number(&at, &block) || !scan_small_number(&at, &id))
        return false;
    if (scan_number(&at, '\n', &hits))
        flags |= BRANCH_EVALUATED;
    else if (memcmp(at, "-\n", 2) != 0)
        return false;
    *branch =
        (struct branch){ .count = hits, .line = line, .flags = flags, .id = id, .block = block };
    return true;
}
