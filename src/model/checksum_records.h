/* checksum_records.h - merges claims about a source's text, and finds those that disagree. */
#pragma once

#include "covfold/model/coverage.h"

/* Adds the draft's checksums, versions and fingerprints. The caller holds the file's lock. */
void file_merge_checksums(struct file *file, struct draft *draft, const char *input);
/* Reports each conflict, and keeps the smaller value. Versions stay apart if that is asked. */
void file_finish_checksums(struct file *file, bool keeps_versions, struct diag *diag);
/* Keeps the first of equal records. */
void draft_compact_checksums(struct draft *draft);
