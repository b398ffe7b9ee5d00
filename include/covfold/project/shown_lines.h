/* shown_lines.h - the lines that a diff shows of one side of a file, to hold against a source. */
#pragma once

#include "covfold/base/memory.h"

struct shown_line {
    uint32_t number;
    uint32_t hash;
};

/* In order. All zeros is none, and free(items) ends it. */
struct shown_lines {
    struct shown_line *items;
    size_t count, capacity;
};

void shown_lines_add(struct shown_lines *lines, uint32_t number, struct span text);
/* The first of them that `source` does not have, or 0. White space and all but ASCII are passed
 * over, since they change on the way through mail and git. */
uint32_t shown_lines_first_misfit(struct shown_lines lines, struct span source);
/* How many have anything to compare. */
size_t shown_lines_with_text(struct shown_lines lines);
