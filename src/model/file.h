/* file.h - the life of one source file's data, for coverage.c. */
#pragma once

#include "covfold/model/coverage.h"

#define NO_FOOTPRINT UINT32_MAX

struct file *file_new(const struct name *key);
void file_free(struct file *file);

/* Merges the draft's records, under the spelling and test name that it holds. Thread-safe. */
void file_add(struct file *file, struct draft *draft, const char *input, uint32_t test);
/* Leaves no sections if the file has no records. */
void file_finish(struct file *file, bool fold_aliases, struct diag *diag);
