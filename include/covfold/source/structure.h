/* structure.h - the statements, bodies and conditionals of a source, as its brackets and
 * indentation show them. Each arm of an #if goes on from the code before that #if. */
#pragma once

#include "covfold/model/records.h"
#include "covfold/source/outline.h"

struct line_structure {
    /* The first line of the statement that this line goes on with or, if it cannot be told, the
     * line itself. A block's statements are their own, but its '}' belongs to its head. Of
     * an #elif, #else or #endif it is the #if. */
    uint32_t statement;
    /* The last line of what starts here: the '}' of a block that the line opens, or else the last
     * of the lines that its brackets hold or that are indented below it. 0 if it is not code. */
    uint32_t end;
    uint32_t block_end; /* that '}', or 0 if the line leaves no block of statements open */
    /* The #if, #elif or #else whose arm holds this line, or 0. Those lie outside their arms. */
    uint32_t guard;
};

/* All zeros is an empty one. */
struct structure {
    struct line_structure *lines;        /* by number, from 1 to the outline's count */
    VEC(struct line_range) initializers; /* the lines between the braces of values, by the first */
};

/* Replaces the contents, in linear time. */
void structure_build(struct structure *structure, const struct outline *outline);
void structure_free(struct structure *structure);
