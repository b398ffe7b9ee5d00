/* line_branches.h - branches for the formats that hold less of them than the model does. */
#pragma once

#include "covfold/model/totals.h"

/* The XML formats have no line 0. */
static inline size_t first_real_line(const struct section *section)
{
    return section_seek_line(section, 1);
}

enum line_judged_by {
    JUDGED_BY_COUNT,
    /* Jenkins' Coverage plugin takes a line with branches as covered if one is taken. Branches
     * that would change that go further back, or else on, to a line where they do not. */
    JUDGED_BY_BRANCHES,
};

/* The "k of n" of each of section->lines, which the caller frees. A branch on a line without a
 * count goes to the line before, where its statement starts; one that no line can hold is left out.
 */
struct ratio *line_branches(const struct section *section, enum line_judged_by judged_by);

/* For formats whose ids are numbers: an id that is text gets the next number of its block.
 * `previous` is what this gave for the branch before. */
static inline uint64_t branch_plain_id(const struct section *section, size_t index,
                                       uint64_t previous)
{
    const struct branch *branch = &section->branches.items[index];

    if (!branch_label(branch))
        return branch->id;
    return index > 0 && branch[-1].line == branch->line && branch[-1].block == branch->block
               ? previous + 1
               : 0;
}
