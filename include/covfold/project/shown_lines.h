/* shown_lines.h - the lines that a diff shows of one side of a file, to hold against a source. */
#pragma once

#include "covfold/base/memory.h"

/* A loose match passes over what changes on the way through mail and version control: white space,
 * all but ASCII, and the rest of a line after a keyword such as $Id$. */
enum likeness { MATCH_LOOSE, MATCH_EXACT };

struct shown_line {
    uint32_t number;
    uint32_t hashes[2]; /* by enum likeness */
};

/* In order. All zeros is none, and free(items) ends it. */
struct shown_lines {
    struct shown_line *items;
    size_t count, capacity;
};

void shown_lines_add(struct shown_lines *lines, uint32_t number, struct span text);
/* The first of them that `source` does not have, or 0. */
uint32_t shown_lines_first_misfit(struct shown_lines lines, struct span source,
                                  enum likeness match);
/* How many have anything to compare. */
size_t shown_lines_with_text(struct shown_lines lines);
