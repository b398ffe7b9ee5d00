/* line_branches.h - branches for the XML formats, which hold them only as "k of n" on a line of
 * code. A branch on a line without a count goes to the line before, where its statement starts. */
#pragma once

#include "covfold/model/totals.h"

/* The XML formats have no line 0. */
static inline size_t first_real_line(const struct section *section)
{
    return section_seek_line(section, 1);
}

enum line_verdict {
    VERDICT_BY_COUNT,
    /* Jenkins' Coverage plugin takes a line with branches as covered if one is taken. Branches
     * that would turn its verdict go further back, or else on, to a line where they do not. */
    VERDICT_BY_BRANCHES,
};

/* A ratio for each of section->lines, which the caller frees. Branches that no line can hold are
 * left out. */
struct ratio *line_branches(const struct section *section, enum line_verdict verdict);
