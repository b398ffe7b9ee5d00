/* The scanner for x86-64 processors with AVX2. */
#include "pattern.h"

#ifdef __x86_64__

#include <immintrin.h>
#include <stdio.h>

/* NOLINTBEGIN(portability-simd-intrinsics) */
#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt,prfchw")))

enum { BLOCK = 64, WINDOW = 16, HALF = 8, NO_BYTE = 0x80 /* in a shuffle, gives 0 */ };

static AVX2 ALWAYS_INLINE __m256i load_vector(const char *at)
{
    return _mm256_loadu_si256((const __m256i *)at);
}

/* A bit for each of BLOCK bytes, set where it is `wanted`. */
static AVX2 ALWAYS_INLINE uint64_t places_of(const char *at, char wanted)
{
    __m256i low = _mm256_cmpeq_epi8(load_vector(at), _mm256_set1_epi8(wanted));
    __m256i high = _mm256_cmpeq_epi8(load_vector(at + sizeof low), _mm256_set1_epi8(wanted));

    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)_mm256_movemask_epi8(high) << sizeof low;
}

static AVX2 size_t count_lines(struct span text, bool *is_odd)
{
    /* Looking a byte up by its low half gives the byte itself only for NUL and CR. */
    const __m256i odd_bytes = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '\r', 0, 0));
    __m256i odd = _mm256_setzero_si256();
    size_t count = 0;

    for (const char *at = text.data; at < span_end(text); at += BLOCK) {
        __m256i low = load_vector(at), high = load_vector(at + sizeof low);

        count += (size_t)_mm_popcnt_u64(places_of(at, '\n'));
        odd |= _mm256_cmpeq_epi8(low, _mm256_shuffle_epi8(odd_bytes, low)) |
               _mm256_cmpeq_epi8(high, _mm256_shuffle_epi8(odd_bytes, high));
    }
    *is_odd = _mm256_movemask_epi8(odd) != 0;
    return count;
}

/* Only where the first and the last byte are right is the rest compared. */
static AVX2 const char *find_last(struct span text, struct span wanted)
{
    size_t last = wanted.size - 1;

    for (; text.size >= BLOCK + last; text.size -= BLOCK) {
        const char *at = span_end(text) - last - BLOCK;

        if (places_of(at, wanted.data[0]) & places_of(at + last, wanted.data[last])) {
            const char *found = span_find_last(span_between(at, span_end(text)), wanted);
            if (found)
                return found;
        }
    }
    return span_find_last(text, wanted);
}

/* Writes the offset of the lowest bit, and returns the other bits. */
static AVX2 ALWAYS_INLINE uint64_t put_bit(uint32_t *out, uint32_t base, uint64_t bits)
{
    uint32_t offset = base + (uint32_t)_tzcnt_u64(bits);

    __asm__("" : "+r"(offset)); /* or gcc gathers the positions in a vector, slowly */
    *out = offset;
    return _blsr_u64(bits);
}

static AVX2 ALWAYS_INLINE uint64_t put_four_bits(uint32_t *out, uint32_t base, uint64_t bits)
{
    bits = put_bit(out + 1, base, put_bit(out, base, bits));
    return put_bit(out + 3, base, put_bit(out + 2, base, bits));
}

static AVX2 size_t index_text(struct span text, uint32_t *starts)
{
    uint32_t *out = starts;

    for (size_t at = 0; at < text.size; at += BLOCK) {
        uint64_t line_feeds =
            _bzhi_u64(places_of(text.data + at, '\n'), MIN(text.size - at, BLOCK));
        /* Writing eight offsets, needed or not, is cheaper than a branch on their number. */
        uint32_t *end = out + _mm_popcnt_u64(line_feeds);
        for (uint32_t base = (uint32_t)at + 1; line_feeds; out += 8)
            line_feeds = put_four_bits(out + 4, base, put_four_bits(out, base, line_feeds));
        out = end;
    }
    return (size_t)(out - starts);
}

static AVX2 ALWAYS_INLINE struct step look(const char *text, const char *pattern)
{
    __m256i bytes = load_vector(text);
    uint32_t unequal =
        ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, load_vector(pattern)));

    if (!unequal)
        return (struct step){ .equal = sizeof bytes };
    /* Only the digits become the ten lowest signed bytes. */
    __m256i lowered = _mm256_add_epi8(bytes, _mm256_set1_epi8(0x80 - '0'));
    uint32_t others =
        (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(lowered, _mm256_set1_epi8(INT8_MIN + 9)));
    size_t equal = _tzcnt_u32(unequal);

    return (struct step){ true, equal, _tzcnt_u32(others & (unequal | -unequal)) - equal };
}

static AVX2 bool compare(struct span *rest, const struct pattern *pattern, struct match *match)
{
    return take_pattern(rest, pattern, match, look);
}

static AVX2 ALWAYS_INLINE __m128i load(const void *at)
{
    return _mm_loadu_si128(at);
}

/* Checks the `size` bytes at `at` against their shape. Returns the line number in the low half and
 * the count in the high one; the line number is 0 if they do not fit. */
static AVX2 ALWAYS_INLINE uint64_t read_shape(const struct shape shapes[][SHAPE_COMMAS],
                                              const char *at, size_t size, size_t *comma)
{
    __m128i bytes = load(at);
    unsigned commas = (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(',')));

    if (size > WINDOW)
        return 0;
    *comma = _tzcnt_u64(commas) % SHAPE_COMMAS;
    const struct shape *shape = &shapes[size][*comma];
    bytes = _mm_sub_epi8(bytes, load(shape->least));
    __m128i excess = _mm_subs_epu8(bytes, load(shape->range));
    if (!_mm_testz_si128(excess, excess))
        return 0;
    /* Each step joins neighbours: to pairs, to fours, to all eight. */
    bytes = _mm_maddubs_epi16(_mm_shuffle_epi8(bytes, load(shape->shuffle)),
                              _mm_set1_epi16(1 << 8 | 10));
    bytes = _mm_madd_epi16(bytes, _mm_set1_epi32(1 << 16 | 100));
    bytes = _mm_madd_epi16(_mm_packs_epi32(bytes, bytes), _mm_set1_epi32(1 << 16 | 10000));
    return (uint64_t)_mm_cvtsi128_si64(bytes);
}

static AVX2 size_t read_lines(const struct scanner *scanner, struct lines lines, struct line *out)
{
    size_t i = 0, comma = 0;

    for (; i < lines.count; i++) {
        struct span record = line_at(lines, i);
        uint64_t numbers =
            read_shape(scanner->shapes[SHAPE_LINE], record.data, record.size, &comma);
        if (LIKELY((uint32_t)numbers != 0))
            out[i] = (struct line){ numbers >> 32, (uint32_t)numbers };
        else if (!scan_line(record.data, &out[i]))
            break;
    }
    return i;
}

static AVX2 size_t read_branches(const struct scanner *scanner, struct lines lines,
                                 struct branch *out)
{
    size_t i = 0, comma = 0;

    for (; i < lines.count; i++) {
        struct span record = line_at(lines, i);
        if (!span_take_prefix(&record, SPAN("BRDA:")))
            break;
        bool evaluated = span_end(record)[-1] != '-';
        uint64_t numbers = read_shape(scanner->shapes[SHAPE_UNREACHED_BRANCH - evaluated],
                                      record.data, record.size, &comma);
        if (LIKELY((uint32_t)numbers != 0))
            out[i] = (struct branch){ .count = numbers >> 32,
                                      .block = record.data[comma + 1] & 0xF,
                                      .line = (uint32_t)numbers,
                                      .id = record.data[comma + 3] & 0xF,
                                      .flags = evaluated ? BRANCH_EVALUATED : 0 };
        else if (!scan_branch(line_at(lines, i).data, &out[i]))
            break;
    }
    return i;
}

/* In `form`, L and C stand for the digits of the line number and the count, and 9 for any other.
 * A shape that is never made fits only NULs, and reads them as line 0. */
static void make_shape(struct shape shapes[][SHAPE_COMMAS], const char *form)
{
    size_t size = strlen(form), comma = strcspn(form, ",");
    struct shape *shape = &shapes[size][comma];

    memset(shape->shuffle, NO_BYTE, WINDOW);
    for (size_t at = 0; at < WINDOW; at++) {
        bool varies = at < size && strchr("LC9", form[at]);
        shape->least[at] = at >= size ? 0 : varies ? '0' : form[at];
        shape->range[at] = at >= size ? UINT8_MAX : varies ? 9 : 0;
        if (varies && form[at] != '9')
            shape->shuffle[form[at] == 'L' ? HALF - comma + at : WINDOW - size + at] = (uint8_t)at;
    }
}

static void make_shapes(struct scanner *scanner)
{
    static const char line[] = "LLLLLLLL", count[] = "CCCCCCCC";
    char form[32];

    for (int digits = 1; digits <= HALF; digits++) {
        for (int more = 1; more <= HALF; more++) {
            if (snprintf(form, sizeof form, "DA:%.*s,%.*s", digits, line, more, count) <= WINDOW)
                make_shape(scanner->shapes[SHAPE_LINE], form);
            if (snprintf(form, sizeof form, "%.*s,9,9,%.*s", digits, line, more, count) <= WINDOW)
                make_shape(scanner->shapes[SHAPE_BRANCH], form);
        }
        snprintf(form, sizeof form, "%.*s,9,9,-", digits, line);
        make_shape(scanner->shapes[SHAPE_UNREACHED_BRANCH], form);
    }
}
/* NOLINTEND(portability-simd-intrinsics) */

void scanner_use_avx2(struct scanner *scanner)
{
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2"))
        return;
    scanner->count_lines = count_lines;
    scanner->find_last = find_last;
    scanner->index = index_text;
    scanner->take_pattern = compare;
    scanner->read_lines = read_lines;
    scanner->read_branches = read_branches;
    make_shapes(scanner);
}

#else

void scanner_use_avx2(struct scanner *scanner)
{
    (void)scanner;
}

#endif
