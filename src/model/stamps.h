/* stamps.h - merges claims about a source's text, and finds those that disagree. */
#pragma once

#include "covfold/model/coverage.h"

/* Adds the draft's checksums and versions. The caller holds the file's lock. */
void file_merge_stamps(struct file *file, struct draft *draft, const char *input);
/* Reports each conflict, and keeps the smaller value. */
void file_finish_stamps(struct file *file, struct diag *diag);
/* Keeps the first of equal stamps. */
void draft_compact_stamps(struct draft *draft);
