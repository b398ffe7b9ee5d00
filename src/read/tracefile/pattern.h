/* pattern.h - a section with blank counts, and how text is compared with it. Each scanner inlines
 * the comparison, for its own instructions. */
#pragma once

#include "scanner.h"

enum { PATTERN_BLOCK = 64, PATTERN_END = '\r' /* which no chunk has */ };

/* Where the counts are in PATTERN_BLOCK bytes. */
struct __attribute__((packed, aligned(4))) count_places {
    uint64_t bits; /* one for each byte */
    uint32_t counts_before;
};

struct pattern {
    struct span text; /* each count is one byte; padded with PATTERN_END */
    struct count_places *places;
};

/* A count that is not blank. */
struct difference {
    uint64_t count;
    size_t index;
};

/* How a text goes on from a pattern, within some bytes. */
struct step {
    bool differs;
    size_t equal;  /* so many bytes are the same */
    size_t digits; /* and so many follow them, at least */
};

/* Takes the pattern from `rest`, and lists the counts that stand for its blanks in `out`, which has
 * room for all. Returns the end of that list, or NULL if anything else differs. */
static ALWAYS_INLINE struct difference *
take_pattern(struct span *rest, const struct pattern *pattern, struct difference *out,
             struct step (*look)(const char *text, const char *pattern))
{
    enum { AHEAD = 1024, SHORT_COUNT = 8 };
    const char *at = rest->data, *end = span_end(*rest), *text = pattern->text.data;
    const struct count_places *all_places = pattern->places;
    size_t place = 0;

    while (at < end) {
        struct step step = look(at, text + place);

        __builtin_prefetch(text + place + AHEAD);
        __builtin_prefetch(all_places + (place + AHEAD) / PATTERN_BLOCK);
        at += step.equal;
        place += step.equal;
        if (!step.differs)
            continue;
        struct count_places places = all_places[place / PATTERN_BLOCK];
        uint64_t up_to_place = places.bits << ~place % PATTERN_BLOCK;
        if (!(up_to_place >> (PATTERN_BLOCK - 1)) || step.digits == 0)
            break;
        out->index = places.counts_before + (size_t)__builtin_popcountll(up_to_place) - 1;
        if (LIKELY(step.digits < SHORT_COUNT && !is_digit(at[step.digits]))) {
            out->count = value_of_digits(load_word(at), step.digits);
            at += step.digits;
        } else {
            struct span digits = span_between(at, end);
            span_take_u64(&digits, &out->count);
            at = digits.data;
        }
        out++;
        place++;
    }
    if (at > end || place != pattern->text.size)
        return NULL;
    *rest = span_between(at, end);
    return out;
}
