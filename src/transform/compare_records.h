/* compare_records.h - compares the records of one file. */
#pragma once

#include "covfold/transform/compare.h"

/* Copies the baseline's records of a file to `moved`, under the line numbers that they have after
 * `edits`, and counts in `counts` those that are deleted. */
void move_records(const struct section *old, const struct diff_file *edits, bool fold_aliases,
                  struct draft *moved, struct change_counts *counts);

/* Fills in `changes`. Both sections have today's line numbers. */
void classify_records(const struct section *today, const struct section *moved,
                      const struct diff_file *edits, bool fold_aliases,
                      struct file_changes *changes);
