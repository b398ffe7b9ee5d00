/* pattern.h - a section with blank counts, and how text is compared with it. Each scanner inlines
 * the comparison, for its own instructions. */
#pragma once

#include "scanner.h"

enum { PATTERN_AHEAD = 2048 }; /* how far it is fetched ahead of the comparison */
enum { PATTERN_BLOCK = 64, PATTERN_END = '\r' /* which no pattern has */ };

/* Where the counts are in PATTERN_BLOCK bytes. */
struct __attribute__((packed, aligned(4))) count_places {
    uint64_t bits; /* one for each byte */
    uint32_t counts_before;
};

struct pattern {
    struct span text; /* each count is one byte; padded with PATTERN_END */
    struct count_places *places;
    uint64_t *sums; /* one for each count */
};

/* A count that is not blank. */
struct difference {
    uint64_t count;
    size_t index;
};

/* How far a comparison has come. */
struct match {
    size_t place;           /* in the pattern */
    struct difference *end; /* of the counts so far, in an array with room for all */
};

/* How a text goes on from a pattern, within some bytes. */
struct step {
    bool differs;
    size_t equal;  /* so many bytes are the same */
    size_t digits; /* and so many follow them, at least */
};

/* Takes from `rest`, which has whole lines, until it or the pattern ends, and lists the counts that
 * stand for blanks. Returns false if anything else differs. */
static ALWAYS_INLINE bool take_pattern(struct span *rest, const struct pattern *pattern,
                                       struct match *match,
                                       struct step (*look)(const char *text, const char *pattern))
{
    enum { SHORT_COUNT = 8 };
    const char *at = rest->data, *end = span_end(*rest), *text = pattern->text.data;
    const struct count_places *all_places = pattern->places;
    const uint64_t *sums = pattern->sums;
    struct difference *out = match->end;
    size_t place = match->place, size = pattern->text.size;

    for (;;) {
        struct step step = look(at, text + place);

        __builtin_prefetch(text + place + PATTERN_AHEAD);
        __builtin_prefetch(all_places + (place + PATTERN_AHEAD) / PATTERN_BLOCK);
        at += step.equal;
        place += step.equal;
        if (at >= end || place >= size)
            break;
        if (!step.differs)
            continue;
        struct count_places places = all_places[place / PATTERN_BLOCK];
        uint64_t up_to_place = places.bits << ~place % PATTERN_BLOCK;
        if (!(up_to_place >> (PATTERN_BLOCK - 1)) || step.digits == 0)
            return false;
        out->index = places.counts_before + (size_t)__builtin_popcountll(up_to_place) - 1;
        __builtin_prefetch(sums + out->index, 1);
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
    /* The last step may have found the padding of one equal to what follows in the other. */
    size_t excess = (size_t)MAX(at - end, (ptrdiff_t)place - (ptrdiff_t)size);

    *rest = span_between(at - excess, end);
    *match = (struct match){ place - excess, out };
    return true;
}
