/* annotations.h - what is known about each line of a source file, as plain data. */
#pragma once

#include "covfold/source/function_groups.h"

enum line_state { LINE_FINE, LINE_PARTIAL, LINE_MISSED };

/* Of one line's branches or conditions. */
struct outcomes {
    uint32_t records;
    uint32_t hit, found; /* without those that are excluded */
};

struct annotation {
    uint32_t number;
    enum line_state state;
    const struct line *line;               /* each of these may be NULL */
    const struct function_group *function; /* the longest that starts here */
    const struct branch *branches;
    const struct condition *conditions;
    struct outcomes of_branches, of_conditions;
};

/* Goes through the lines that have records. Set the first three members, and zero the rest. */
struct annotator {
    const struct section *section;
    const struct function_groups *functions;
    bool is_unsure; /* the counts may be on the wrong lines, so none is marked as missed */
    size_t line, branch, condition, function; /* how far each table has been read */
};

/* Returns false after the last line. */
bool next_annotation(struct annotator *at, struct annotation *a);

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
    uint32_t last_line; /* that has a record, or 0 */
    uint64_t largest_count;
};

/* Replaces the contents. */
void page_outline_build(struct page_outline *outline, struct annotator annotator,
                        size_t source_lines);
