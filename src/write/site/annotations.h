/* annotations.h - what is known about each line of a source file, as plain data. */
#pragma once

#include "covfold/model/changes.h"
#include "covfold/model/function_groups.h"

enum line_state { LINE_FINE, LINE_PARTIAL, LINE_MISSED };

enum { HEAT_LEVELS = 5 };

/* Of one line's branches or conditions. */
struct outcomes {
    uint32_t records;
    uint32_t hit, found; /* without those that are excluded */
};

struct annotation {
    uint32_t number;
    enum line_state state;
    unsigned heat;           /* below HEAT_LEVELS; logarithmic, up to the file's largest count */
    const struct line *line; /* each of these may be NULL */
    const struct function_group *function; /* that starts here */
    const struct line_change *change;
    const struct branch *branches;
    const struct condition *conditions;
    struct outcomes of_branches, of_conditions;
};

/* A run of missed lines, or of partial ones. Lines that are not code do not end it. */
struct gap {
    size_t first, last; /* among the annotations */
};

/* All zeros is empty. */
struct annotations {
    VEC(struct annotation) lines; /* by number */
    VEC(struct gap) gaps;
};

/* Replaces the contents, which borrow from the arguments. `changes` may be NULL. */
void annotate(struct annotations *annotations, const struct section *section,
              const struct function_groups *functions, const struct file_changes *changes);
void annotations_free(struct annotations *annotations);
