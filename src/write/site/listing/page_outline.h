/* page_outline.h - the gaps and the size of a source page. */
#pragma once

#include "../../annotator.h"

/* A run of missed lines, or of partial ones. Lines that are not code do not end it. */
struct gap {
    uint32_t line; /* its first */
    enum line_state state;
    size_t first_row, last_row; /* from 0 */
};

/* What a source page must know before its rows are written. There is a row for each line of the
 * source, and for each annotation that is not on one. All zeros is empty. */
struct page_outline {
    VEC(struct gap) gaps;
    size_t source_lines, rows;
    uint32_t last_line;       /* that has a record, or 0 */
    size_t lines_of_log2[64]; /* how many that ran have a count of each size */
};

static inline unsigned log2_of(uint64_t count)
{
    return 63 - (unsigned)__builtin_clzll(count | 1);
}

/* Replaces the contents. */
void page_outline_build(struct page_outline *outline, struct annotator annotator,
                        size_t source_lines);
