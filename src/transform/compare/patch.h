/* patch.h - finds a diff's files in a coverage, and tells what its rate leaves out. */
#pragma once

#include "covfold/transform/compare.h"

/* For each of the diff's files: where its path of that side is in the coverage. The caller frees
 * the array. */
struct diff_path *place_diff(struct project *project, const struct coverage *coverage,
                             const struct diff *diff, enum diff_side side, bool by_base_name);

/* Counts the diff's files, notes those that are not measured, and adds the doubts about the patch.
 * `paths` are the new ones. */
void review_diff(struct diag *diag, const struct comparison *comparison,
                 const struct diff_path *paths, struct changes *changes);
