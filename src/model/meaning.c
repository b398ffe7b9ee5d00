#include "covfold/model/meaning.h"

/* The fields of a packed one, from the lowest bit up. The last line counts from the first. */
enum { ODD_BITS = 1, KIND_BITS = 4, LINE_BITS = 22, COLUMN_BITS = 13, HEIGHT_BITS = 11 };
enum { LAST_COLUMN = (1 << COLUMN_BITS) - 1, GREATEST_HEIGHT = (1 << HEIGHT_BITS) - 1 };

#define LETTER(name, letter) letter,
static const char letters[MEANING_KINDS] = { MEANINGS(LETTER) };

packed_meaning meaning_pack(struct meaning meaning)
{
    position start = meaning.text.start, end = MAX(meaning.text.end, start);
    uint32_t height = line_of(end) - line_of(start);
    uint64_t packed = height > GREATEST_HEIGHT ? LAST_COLUMN : MIN(column_of(end), LAST_COLUMN);

    if (meaning.kind == MEANS_UNTOLD || line_of(start) >> LINE_BITS ||
        column_of(start) >= LAST_COLUMN)
        return 0;
    packed = packed << HEIGHT_BITS | MIN(height, GREATEST_HEIGHT);
    packed = packed << COLUMN_BITS | column_of(start);
    packed = packed << LINE_BITS | line_of(start);
    return (packed << KIND_BITS | meaning.kind) << ODD_BITS | 1;
}

static uint32_t take_bits(packed_meaning *packed, unsigned count)
{
    uint32_t field = (uint32_t)(*packed & ((1U << count) - 1));

    *packed >>= count;
    return field;
}

struct meaning meaning_unpack(packed_meaning packed)
{
    packed >>= ODD_BITS;
    enum meaning_kind kind = take_bits(&packed, KIND_BITS);
    uint32_t line = take_bits(&packed, LINE_BITS);
    uint32_t column = take_bits(&packed, COLUMN_BITS);
    uint32_t last_line = line + take_bits(&packed, HEIGHT_BITS);

    return (struct meaning){ kind,
                             { position_of(line, column),
                               position_of(last_line, packed < LAST_COLUMN ? packed : LINE_END) } };
}

packed_meaning meanings_join(packed_meaning a, packed_meaning b)
{
    return !a || !b || a == b ? a | b : meaning_pack((struct meaning){ .kind = MEANS_DISPUTED });
}

char meaning_letter(enum meaning_kind kind)
{
    return letters[kind];
}

enum meaning_kind meaning_of_letter(char letter)
{
    const char *found = memchr(letters, letter, sizeof letters);

    return found ? (enum meaning_kind)(found - letters) : MEANING_KINDS;
}
