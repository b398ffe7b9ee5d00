/* counters.h - reads a .gcda, and finds out whether it is whole and belongs to its notes.
 * gcov itself takes what is missing for zero counts, and says nothing.
 *
 *   header, [SUMMARY]
 *   for each function, in the order of the notes:
 *     FUNCTION  ident, two checksums; or nothing, if the linker chose another object's copy
 *     ARC_COUNTERS, [CONDITION_COUNTERS], others
 *   [SUMMARY], END */
#pragma once

#include "notes.h"

enum counters_state {
    COUNTERS_WHOLE,
    COUNTERS_UNTERMINATED, /* as the Linux kernel writes them, but perhaps cut short */
    COUNTERS_FOREIGN,
    COUNTERS_CUT_SHORT,
    COUNTERS_ZEROED,      /* as a crash of the system leaves a file */
    COUNTERS_STALE,       /* the stamp or the version is not that of the notes */
    COUNTERS_OTHER_SHAPE, /* a function's checksums are not those of the notes */
    COUNTERS_UNNOTED,     /* a function is not in the notes */
    COUNTERS_NO_ARCS,     /* only conditions or paths were counted */
};

/* Gives the functions of `notes` their counters, which borrow `bytes`. If the notes are of an
 * unknown format, it only checks the header and the lengths of the records. */
enum counters_state counters_read(struct span bytes, struct notes *notes);

static ALWAYS_INLINE uint64_t counter_at(const struct counter_run *run, size_t index)
{
    const char *at;

    if (!run->values || index >= run->count)
        return 0;
    at = run->values + index * 2 * WORD;
    return word_at(at, run->swapped) | (uint64_t)word_at(at + WORD, run->swapped) << 32;
}
