/* A record becomes one word, with the step from the last one's line in its low bits. One that does
 * not fit becomes a word of WHOLE, and then itself. */
#include "covfold/model/packing.h"

enum { WHOLE = 127, STEP_BITS = 7, COUNT_BITS = 32 - STEP_BITS };
enum { FLAG_BITS = 6, ID_BITS = 9, BLOCK_BITS = 10 }; /* above a branch's step; then its count */

#define PUT(at, value) ((char *)memcpy(at, &(value), sizeof(value)) + sizeof(value))
#define TAKE(at, value) (memcpy(&(value), at, sizeof(value)), (at) + sizeof(value))

static char *pack_lines(char *at, const struct line *lines, size_t count)
{
    uint32_t last = 0;

    for (const struct line *line = lines; count-- > 0; last = line++->number) {
        uint32_t step = line->number - last;
        bool fits = step < WHOLE && line->count >> COUNT_BITS == 0;
        uint32_t word = LIKELY(fits) ? (uint32_t)line->count << STEP_BITS | step : WHOLE;

        at = PUT(at, word);
        if (!fits)
            at = PUT(at, *line);
    }
    return at;
}

static const char *unpack_lines(const char *at, struct line *lines, size_t count)
{
    uint32_t last = 0, word;

    for (struct line *line = lines; count-- > 0; last = line++->number) {
        at = TAKE(at, word);
        if (LIKELY(word != WHOLE))
            *line = (struct line){ word >> STEP_BITS, last + (word & WHOLE) };
        else
            at = TAKE(at, *line);
    }
    return at;
}

static char *pack_branches(char *at, const struct branch *branches, size_t count)
{
    uint32_t last = 0;

    for (const struct branch *branch = branches; count-- > 0; last = branch++->line) {
        uint64_t step = branch->line - last, block = (uint64_t)branch->block, id = branch->id;
        bool fits = step < WHOLE &&
                    !(branch->count >> 32 | block >> BLOCK_BITS | id >> ID_BITS | branch->about);
        uint64_t key = (block << ID_BITS | id) << FLAG_BITS | branch->flags;
        uint64_t word = LIKELY(fits) ? branch->count << 32 | key << STEP_BITS | step : WHOLE;

        at = PUT(at, word);
        if (!fits)
            at = PUT(at, *branch);
    }
    return at;
}

static void unpack_branches(const char *at, struct branch *branches, size_t count)
{
    uint32_t last = 0;
    uint64_t word;

    for (struct branch *branch = branches; count-- > 0; last = branch++->line) {
        at = TAKE(at, word);
        uint32_t key = (uint32_t)word >> STEP_BITS;

        if (LIKELY(word != WHOLE))
            *branch = (struct branch){ .count = word >> 32,
                                       .line = last + (uint32_t)(word & WHOLE),
                                       .flags = key % (1U << FLAG_BITS),
                                       .id = (key >> FLAG_BITS) % (1U << ID_BITS),
                                       .block = key >> (FLAG_BITS + ID_BITS) };
        else
            at = TAKE(at, *branch);
    }
}

void section_pack(struct section *into, struct section *from)
{
    section_sort_lines(from);
    size_t lines = from->lines.count, branches = from->branches.count;
    char *words = xmalloc(lines * (sizeof(uint32_t) + sizeof(struct line)) +
                          branches * (sizeof(uint64_t) + sizeof(struct branch)));
    char *end =
        pack_branches(pack_lines(words, from->lines.items, lines), from->branches.items, branches);

    assert(!into->lines.items && !into->branches.items);
    /* Shrinking it in place would leave holes that nothing fits into. */
    into->packed = memcpy(xmalloc((size_t)(end - words)), words, (size_t)(end - words));
    free(words);
    into->lines.table = (struct table){ .count = lines, .sorted = lines };
    into->branches.table = (struct table){ .count = branches, .sorted = branches };
    table_shrink(&from->lines.table, 0);
    table_shrink(&from->branches.table, 0);
}

struct section section_unpacked(const struct section *section)
{
    struct section copy = *section;

    if (!section->packed)
        return copy;
    prefetch(
        section->packed,
        MIN(copy.lines.count * sizeof(uint32_t) + copy.branches.count * sizeof(uint64_t), 4096));
    copy.lines.capacity = copy.lines.count;
    copy.lines.items = xreallocarray(NULL, copy.lines.count, sizeof(struct line));
    copy.branches.capacity = copy.branches.count;
    copy.branches.items = xreallocarray(NULL, copy.branches.count, sizeof(struct branch));
    unpack_branches(unpack_lines(section->packed, copy.lines.items, copy.lines.count),
                    copy.branches.items, copy.branches.count);
    return copy;
}

void section_unpack(struct section *section)
{
    *section = section_unpacked(section);
    free(section->packed);
    section->packed = NULL;
}

void section_drop_unpacked(struct section *copy)
{
    if (!copy->packed)
        return;
    free(copy->lines.items);
    free(copy->branches.items);
    copy->lines.items = NULL;
    copy->branches.items = NULL;
}
