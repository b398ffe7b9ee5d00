/* file_format.h - what .gcno and .gcda files share: a header, and then records, each a tag, a
 * length and a body. All is in 32-bit words, in the byte order of the machine that wrote them. */
#pragma once

#include "../cursor.h"
#include "../object.h"

#define NOTES_MAGIC 0x67636E6FU    /* "gcno" */
#define COUNTERS_MAGIC 0x67636461U /* "gcda" */

#define TAG_END 0U
#define TAG_FUNCTION 0x01000000U
#define TAG_BLOCKS 0x01410000U
#define TAG_ARCS 0x01430000U
#define TAG_LINES 0x01450000U
#define TAG_CONDITIONS 0x01470000U
#define TAG_PATHS 0x01490000U
#define TAG_ARC_COUNTERS 0x01A10000U
#define TAG_CONDITION_COUNTERS 0x01B10000U
#define TAG_PATH_COUNTERS 0x01B30000U
#define TAG_OBJECT_SUMMARY 0xA1000000U
#define TAG_PROGRAM_SUMMARY 0xA3000000U

struct file_header {
    struct format_version version;
    uint32_t stamp; /* tells one compilation from another */
};

/* Starts at the first byte of a file. Returns false unless it has `magic` and a whole header. */
bool cursor_open(struct cursor *cursor, struct span bytes, uint32_t magic,
                 struct file_header *header);

/* A length and that much: the body of a record, or a string with the NULs after it. */
static ALWAYS_INLINE struct span take_sized(struct cursor *cursor)
{
    return take_bytes(cursor, (uint64_t)take_word(cursor) * cursor->unit);
}

/* Reads `part` as `whole` is read. */
static ALWAYS_INLINE struct cursor cursor_on(const struct cursor *whole, struct span part)
{
    return (struct cursor){ .rest = part, .swapped = whole->swapped, .unit = whole->unit };
}

static inline struct span without_padding(struct span string)
{
    while (string.size > 0 && string.data[string.size - 1] == '\0')
        string.size--;
    return string;
}
