/* rival_branches.h - lines whose branches are numbered in more than one way.
 * gcc's first arm is often clang's second, and Cobertura names no arm at all, so such records
 * cannot be paired. All are kept, for the merge laws; those of the numbering that took the larger
 * share count. On that line, this is never more than the truth, nor less than one input showed. */
#pragma once

#include "covfold/model/totals.h"

/* These take a finished section. */
bool section_has_rival_branches(const struct section *section);
/* Leaves the branches that count. */
void section_drop_outranked_branches(struct section *section);
