/* patch.h - finds a diff's files in a coverage, and tells what its rate leaves out. */
#pragma once

#include "covfold/transform/compare.h"

/* For each of the diff's files: its new path in today's coverage, or its old one in the baseline.
 * The caller frees the array. */
struct diff_path *place_diff(const struct comparison *comparison, enum diff_side side);

/* Counts the diff's files, and notes those that are not measured and each doubt, with a warning.
 * `paths` are the new ones. */
void review_diff(struct diag *diag, const struct comparison *comparison,
                 const struct diff_path *paths, struct changes *changes);
