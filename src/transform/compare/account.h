/* account.h - says of each changed line what it counts as. docs/changes.md has the rules. */
#pragma once

#include "covfold/read/diff.h"

/* All zeros is an empty one. */
struct account {
    struct line_set changed;   /* lines of code that changed, or that count for one that did */
    struct line_set comments;  /* changed lines that are no code */
    struct line_set padding;   /* of those, the ones by which an edit of comments alone has grown */
    struct line_set unemitted; /* changed or not: missed, though the compiler gave them no count */
    struct line_set unmeasured; /* changed code that nothing measures */
};

/* Without a source, each line that `edits` adds has changed. */
struct account account_by_numbers(const struct diff_file *edits);
/* `source` is the text that the edits, which may be NULL, leave. */
struct account account_of_measured(const struct file *file, const struct diff_file *edits,
                                   struct span source);
/* For a source that no input names: its changed code. */
struct line_set unmeasured_lines_of(const struct file_identity *file, const struct diff_file *edits,
                                    struct span source);
void account_free(struct account *account);
