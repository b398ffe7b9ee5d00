/* records.h - compares the records of one file. */
#pragma once

#include "account.h"
#include "covfold/transform/compare.h"

struct file_comparison {
    struct file_changes changes;
    const struct file *old;        /* in the baseline; may be NULL */
    const struct diff_file *edits; /* NULL if the diff leaves the file alone */
    const struct diff_file *moves; /* from the old file's text to today's; NULL if it is the same */
    const char *source;            /* where today's text is; NULL if that is not known */
    struct account account;
    bool fold_aliases, has_baseline;
    /* Its lines are those of today at which a function's code is not what it was. */
    struct section reshaped;
    VEC(struct line) after_deleted; /* for the moved file's */
};

/* Copies the old file's records to `moved` under today's line numbers, and counts the deleted. */
void move_records(struct file_comparison *file, struct draft *moved);

/* Completes `file->changes`. `before` has the old records under today's line numbers, or is NULL.
 */
void classify_records(struct file_comparison *file, const struct file *before, struct diag *diag);
