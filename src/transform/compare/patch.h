/* patch.h - finds a diff's files in a coverage, and tells what its rate leaves out. */
#pragma once

#include "covfold/transform/compare.h"

/* For each of the diff's files: where its path of that side is in the coverage. The caller frees
 * the array. */
struct diff_path *place_diff(struct project *project, const struct coverage *coverage,
                             const struct diff *diff, enum diff_side side, bool by_base_name);

/* Whether `edits`, which leave `source` and may be NULL, start at the text that `file` measured, as
 * far as there is proof. That text is then in `old`. */
bool starts_at_measured(const struct file *file, const struct diff_file *edits, struct span source,
                        struct buffer *old);

/* Counts the diff's files, notes those that are not measured, and adds the doubts about the patch.
 * `paths` are the new ones. Each whose text is not as the diff leaves it loses its `source`. */
void review_diff(struct diag *diag, const struct comparison *comparison, struct diff_path *paths,
                 struct changes *changes);
