/* annotator.h - what is known about each line of a source file, as plain data. */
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
    const struct region *regions; /* that start here */
    uint32_t region_count;
    uint32_t next_missed; /* the next line with a count, if that is missed; else 0 */
};

/* Whether a region of the line never ran, and no missed line says so, as those of a block do. */
static inline bool is_missed_part(const struct annotation *line, const struct region *region)
{
    return region->count == 0 &&
           (!line->next_missed || line->next_missed > line_of(region->text.end));
}

/* Goes through the lines that have records. Set the first three members, and zero the rest. */
struct annotator {
    const struct section *section;
    const struct function_groups *functions;
    bool is_unsure; /* the counts may be on the wrong lines, so none is marked as missed */
    size_t line, branch, condition, function, region; /* how far each table has been read */
};

/* Returns false after the last line. */
bool next_annotation(struct annotator *at, struct annotation *a);
