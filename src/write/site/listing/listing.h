/* listing.h - the markup of annotated source. It is most of a site's bytes and most of the time
 * that writing one takes, so it is terse and does not go through a template:
 *
 *   <li id=L32 class=p><a href=#L32>32</a><var>340k</var><b>if</b> (x)CELLS
 *   SHORTFALLS OUTCOMES
 *
 * The class is `m` for a missed line and `p` for a partial one. */
#pragma once

#include "covfold/model/changes.h"
#include "line_column.h"
#include "marks.h"

enum { MAX_LINE_COLUMNS = 4 };

struct listing {
    struct annotator annotator;
    const struct page_outline *outline;
    const struct file_changes *changes; /* may be NULL */
    struct highlighter highlighter;
    struct span source;    /* that the highlighter has */
    struct quoter *quoter; /* has that source too, or none */
    struct marks *marks;
    bool tells_much; /* its data has regions, or tells what branches mean */
    struct line_column columns[MAX_LINE_COLUMNS];
    size_t column_count;
};

/* How far a listing has been written. */
struct listing_cursor {
    struct listing rest;
    struct annotation next; /* unless `has_next` is false */
    bool has_next;
    struct span scope; /* of the last function */
    size_t lines_done, rows_done, gaps_done;
    unsigned char heat_of_log2[64];
    unsigned usual_heat; /* a block has its class, so that most counts need none */
};

/* The rows come in blocks, so that a long page is neither held nor laid out whole. */
size_t listing_blocks(const struct listing *listing);
void listing_start(struct listing_cursor *cursor, const struct listing *listing);
void listing_add_block(struct buffer *out, struct listing_cursor *cursor);
