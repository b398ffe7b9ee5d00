/* notes.h - the functions and source files that a .gcno lists.
 *
 *   header, [compile directory, flag]           from GCC 9 on
 *   for each function:
 *     FUNCTION  ident, two checksums, name, [artificial], source, first line, [column, last line]
 *     BLOCKS, ARCS..., LINES..., [CONDITIONS]   see graph.h and line_counts.h
 *   [END]                                       Clang only */
#pragma once

#include "file_format.h"

/* Gives a VEC `size` items, of any value. Memory is kept from object to object. */
#define VEC_RESIZE(vec, size)                                                                      \
    do {                                                                                           \
        (vec).count = (size);                                                                      \
        if ((vec).count > (vec).capacity) {                                                        \
            free((vec).items);                                                                     \
            (vec).items = xreallocarray(NULL, (vec).capacity = (vec).count, sizeof *(vec).items);  \
        }                                                                                          \
    } while (0)

/* 64-bit numbers in a .gcda, each as its low and its high word. */
struct counter_run {
    const char *values; /* NULL if all are 0 */
    uint32_t count;
    bool swapped, present;
};

struct noted_function {
    struct span name;
    struct span body; /* the records after the first */
    struct counter_run arc_counters, condition_counters;
    uint32_t ident, line_checksum, graph_checksum;
    uint32_t source, first_line, last_line;
    bool artificial;   /* made up by GCC, and not counted */
    bool shares_start; /* another function starts on its line, as template instances do */
};

/* It borrows the bytes of the file. All zeros is ready for notes_open(), and so is a used one. */
struct notes {
    struct file_header header;
    struct cursor cursor;
    bool by_clang;
    struct span compile_directory; /* empty if unknown */
    VEC(struct noted_function) functions;
    VEC(struct span) sources; /* as the compiler saw them */

    /* The module's own. */
    struct name_set spellings;
    struct arena arena;
    struct buffer normal;
    struct span last_spelling;
    uint32_t last_source;
    VEC(uint32_t) starts;
};

/* Reads the header. Returns false if this is no .gcno file. */
bool notes_open(struct notes *notes, struct span bytes);
/* Whether the format is one that has been compared with its gcov. Only then may more be read. */
bool notes_are_known(const struct notes *notes);
/* Lists the functions. Returns NULL, or what is wrong. */
const char *notes_read(struct notes *notes);
void notes_free(struct notes *notes);

#define NO_SOURCE UINT32_MAX

uint32_t notes_look_up_source(struct notes *notes, struct span string);

/* The index in `sources` for a string of the file, or NO_SOURCE if it is no path. */
static ALWAYS_INLINE uint32_t notes_source(struct notes *notes, struct span string)
{
    return span_equal(string, notes->last_spelling) ? notes->last_source
                                                    : notes_look_up_source(notes, string);
}

/* Spreads the lines of the sources over the slots of a hash table. */
static ALWAYS_INLINE size_t line_slot(uint32_t source, uint32_t line, size_t slots)
{
    uint32_t hash = (line + source * 0x85EBCA6BU) * 0x9E3779B1U;

    return (size_t)((uint64_t)hash * slots >> 32);
}
