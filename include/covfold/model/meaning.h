/* meaning.h - places within lines, and what a branch or a condition stands for in the source. */
#pragma once

#include "covfold/base/memory.h"

/* A line and a column, each from 1, as one number that orders them. */
typedef uint64_t position;

#define LINE_END UINT32_MAX /* as a column */

static inline position position_of(uint64_t line, uint64_t column)
{
    return line << 32 | MIN(column, LINE_END);
}

static inline uint32_t line_of(position place)
{
    return (uint32_t)(place >> 32);
}

static inline uint32_t column_of(position place)
{
    return (uint32_t)place;
}

/* The text from `start` up to `end`. */
struct stretch {
    position start, end;
};

static inline bool stretch_holds(struct stretch outer, struct stretch inner)
{
    return outer.start <= inner.start && inner.end <= outer.end;
}

/* With the letter that a .covfold file has for each, and what its stretch is. */
/* clang-format off */
#define MEANINGS(ROW) \
    ROW(UNTOLD, '-') \
    ROW(DISPUTED, '?')     /* its inputs, or its template instances, tell different things */ \
    ROW(TRUE, 'T')         /* a condition */ \
    ROW(FALSE, 'F') \
    ROW(MACRO_TRUE, 't')   /* the use of a macro that has the condition */ \
    ROW(MACRO_FALSE, 'f') \
    ROW(JUMP, 'J')         /* only the line where it leads, or 0; the first arm of a check */ \
    ROW(OTHER_JUMP, 'j')   /* the same for each further arm */ \
    ROW(IF, 'I')           /* a whole `if` statement */ \
    ROW(ELSE, 'E') \
    ROW(CASE, 'C')         /* a case, with its statements */ \
    ROW(DEFAULT, 'D')      /* the default value of a parameter */ \
    ROW(PART, 'P')         /* an operand or a block */ \
    ROW(DECISION, 'M')     /* of MC/DC, somewhere in which the condition is */
/* clang-format on */

#define MEANING_KIND(name, letter) MEANS_##name,
enum meaning_kind { MEANINGS(MEANING_KIND) MEANING_KINDS };
#undef MEANING_KIND

struct meaning {
    enum meaning_kind kind;
    struct stretch text;
};

/* A meaning in one word, which is odd; or 0 for one that is untold. */
typedef uint64_t packed_meaning;

/* One that starts past line 4,194,303 or column 8,190 is untold, and a long one is cut. */
packed_meaning meaning_pack(struct meaning meaning);
struct meaning meaning_unpack(packed_meaning packed);
/* The merge rule. */
packed_meaning meanings_join(packed_meaning a, packed_meaning b);

char meaning_letter(enum meaning_kind kind);
/* MEANING_KINDS if there is none. */
enum meaning_kind meaning_of_letter(char letter);

static inline bool meaning_is_jump(enum meaning_kind kind)
{
    return kind == MEANS_JUMP || kind == MEANS_OTHER_JUMP;
}
