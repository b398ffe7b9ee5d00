/* file.h - the life of one source file's data, for coverage.c. */
#pragma once

#include "covfold/model/coverage.h"

#define NO_FOOTPRINT UINT32_MAX

struct file *file_new(const struct file_identity *identity);
void file_free(struct file *file);

/* Merges the draft's records, under the test name that it holds. Thread-safe. */
void file_add(struct file *file, struct draft *draft, const struct section_origin *origin,
              const struct merge_options *merge, uint32_t test);
/* Leaves no sections if the file has no records. */
void file_finish(struct file *file, const struct coverage *coverage, struct diag *diag);
