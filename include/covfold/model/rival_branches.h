/* rival_branches.h - lines whose branches are numbered in more than one way.
 * gcc's first arm is often clang's second, and Cobertura names no arm at all, so such records
 * cannot be paired. All are kept, for the merge laws; those of the numbering that took the larger
 * share count. On that line, this is never more than the truth, nor less than one input showed. */
#pragma once

#include "covfold/model/totals.h"

/* Whether each of two lists is all the arms of a line's only branch, one from Istanbul's JSON and
 * the other from a tracefile of the same tool. Such rivals do pair. */
bool branches_are_one_of_istanbul(const struct branch *a, const struct branch *b, size_t count);

/* These take a finished section. */
bool section_has_rival_branches(const struct section *section);
/* Leaves the branches that count. */
void section_drop_outranked_branches(struct section *section);
