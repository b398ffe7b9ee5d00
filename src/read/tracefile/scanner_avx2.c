/* The scanner for x86-64 processors with AVX2. */
#include "scanner.h"

#ifdef __x86_64__

#include <immintrin.h>

/* NOLINTBEGIN(portability-simd-intrinsics) */
#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

enum { BLOCK = 64, WINDOW = 16, HALF = 8, ZERO_BYTE = 0x80 };

static AVX2 size_t index_text(const char *text, size_t from, size_t size, uint32_t *starts,
                              bool *is_odd)
{
    /* Looking a byte up by its low half gives the byte itself only for NUL and CR. */
    const __m256i odd_bytes = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '\r', 0, 0));
    __m256i odd = _mm256_setzero_si256();
    uint32_t *out = starts;

    for (size_t at = from; at < size; at += BLOCK) {
        uint64_t line_feeds = 0;
#pragma GCC unroll 2
        for (size_t half = 0; half < BLOCK; half += sizeof odd) {
            __m256i bytes = _mm256_loadu_si256((const __m256i *)(text + at + half));
            __m256i found = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\n'));
            line_feeds |= (uint64_t)(uint32_t)_mm256_movemask_epi8(found) << half;
            odd |= _mm256_cmpeq_epi8(bytes, _mm256_shuffle_epi8(odd_bytes, bytes));
        }
        /* Writing eight entries, needed or not, is cheaper than a branch on their number. */
        uint32_t *end = out + _mm_popcnt_u64(line_feeds);
        while (line_feeds) {
#pragma GCC unroll 8
            for (int i = 0; i < 8; i++) {
                *out++ = (uint32_t)(at + 1 + _tzcnt_u64(line_feeds));
                line_feeds = _blsr_u64(line_feeds);
                __asm__("" : "+r"(line_feeds)); /* or gcc gathers the entries in a vector, slowly */
            }
        }
        out = end;
    }
    *is_odd = _mm256_movemask_epi8(odd) != 0;
    return (size_t)(out - starts);
}

/* Up to 16 bytes of a record, less '0' each. */
struct window {
    __m128i digits;
    unsigned others; /* a bit for each byte that is no digit, and for the end */
};

static AVX2 ALWAYS_INLINE struct window window_at(const char *at)
{
    __m128i digits = _mm_sub_epi8(_mm_loadu_si128((const __m128i *)at), _mm_set1_epi8('0'));
    unsigned others = (unsigned)_mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(0x80 - 10)));

    return (struct window){ digits, others | 3U << WINDOW };
}

/* The two numbers that `shuffle` puts at the ends of the two halves: the first in the low word. */
static AVX2 ALWAYS_INLINE uint64_t two_numbers(__m128i digits, const uint8_t shuffle[WINDOW])
{
    digits = _mm_shuffle_epi8(digits, _mm_loadu_si128((const __m128i *)shuffle));
    digits = _mm_maddubs_epi16(digits, _mm_set1_epi16(1 << 8 | 10));
    digits = _mm_madd_epi16(digits, _mm_set1_epi32(1 << 16 | 100));
    digits = _mm_madd_epi16(_mm_packs_epi32(digits, digits), _mm_set1_epi32(1 << 16 | 10000));
    return (uint64_t)_mm_cvtsi128_si64(digits);
}

static AVX2 size_t read_lines(const struct scanner *scanner, struct lines lines, struct line *out)
{
    size_t i = 0;

    for (; i < lines.count; i++) {
        const char *at = lines.text + lines.starts[i];
        struct window window = window_at(at + 3);
        size_t comma = _tzcnt_u32(window.others), end = _tzcnt_u32(_blsr_u32(window.others));
        uint64_t numbers = two_numbers(window.digits, scanner->shuffles[comma][end]);
        if ((load_word(at) & 0xFFFFFF) != ('D' | 'A' << 8 | ':' << 16) || at[3 + comma] != ',' ||
            at[3 + end] != '\n' || (uint32_t)numbers == 0)
            break;
        out[i] = (struct line){ numbers >> 32, (uint32_t)numbers };
    }
    return i;
}

/* BRDA:LINE,B,I,COUNT with one digit for B and for I. */
static AVX2 ALWAYS_INLINE bool read_short_branch(const struct scanner *scanner, const char *at,
                                                 struct branch *branch)
{
    static const uint64_t five_bytes = 0xFFFFFFFFFF;
    struct window window = window_at(at + 5);
    size_t comma = _tzcnt_u32(window.others);
    uint64_t middle = load_word(at + 5 + comma);
    uint64_t block = (middle >> 8 & 0xFF) - '0', id = (middle >> 24 & 0xFF) - '0';

    if ((load_word(at) & five_bytes) != (load_word("BRDA:\0\0") & five_bytes) ||
        (middle & 0xFF00FF00FF) != 0x2C002C002C /* commas */ || block > 9 || id > 9)
        return false;
    /* Without the four bytes ",B,I" the rest reads as a DA record does. A '-' reads as 0. */
    __m128i after = window_at(at + 9).digits;
    __m128i is_after =
        _mm_cmpgt_epi8(_mm_setr_epi8(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16),
                       _mm_set1_epi8((char)comma));
    bool is_dash = (middle >> 40 & 0xFFFF) == ('-' | '\n' << 8);
    size_t digits = _tzcnt_u32(window_at(at + 9).others >> (comma + 1));
    size_t end = comma + 1 + digits + is_dash;
    uint64_t numbers =
        two_numbers(_mm_blendv_epi8(window.digits, after, is_after), scanner->shuffles[comma][end]);
    *branch =
        (struct branch){ (numbers >> 32) * !is_dash, NULL,         (int64_t)block,
                         (uint32_t)numbers,          (unsigned)id, is_dash ? 0 : BRANCH_EVALUATED };
    return at[9 + end] == '\n' && (uint32_t)numbers != 0;
}

static AVX2 size_t read_branches(const struct scanner *scanner, struct lines lines,
                                 struct branch *out)
{
    size_t i = 0;

    for (; i < lines.count; i++) {
        const char *at = lines.text + lines.starts[i];
        if (!LIKELY(read_short_branch(scanner, at, &out[i])) && !scan_branch(at, &out[i]))
            break;
    }
    return i;
}

/* shuffles[comma][end] is for "FIRST,SECOND" with a comma and an end at those offsets. Where a
 * number is empty or too long, both come out as 0, which is no line number. */
static void make_shuffles(struct scanner *scanner)
{
    memset(scanner->shuffles, ZERO_BYTE, sizeof scanner->shuffles);
    for (int comma = 1; comma <= HALF; comma++) {
        for (int end = comma + 2; end <= MIN(comma + 1 + HALF, WINDOW - 1); end++) {
            uint8_t *shuffle = scanner->shuffles[comma][end];
            for (int at = 0; at < comma; at++)
                shuffle[HALF - comma + at] = (uint8_t)at;
            for (int at = comma + 1; at < end; at++)
                shuffle[WINDOW - end + at] = (uint8_t)at;
        }
    }
}
/* NOLINTEND(portability-simd-intrinsics) */

void scanner_use_avx2(struct scanner *scanner)
{
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2"))
        return;
    scanner->index = index_text;
    scanner->read_lines = read_lines;
    scanner->read_branches = read_branches;
    make_shuffles(scanner);
}

#else

void scanner_use_avx2(struct scanner *scanner)
{
    (void)scanner;
}

#endif
