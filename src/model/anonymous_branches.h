/* anonymous_branches.h - reconciles Cobertura's "k of n taken" with a tracefile's own branches.
 * The two describe the same branches but cannot be paired, so on a line that has both only the
 * tracefile's stay. That is so whenever they meet, and the merge laws hold. */
#pragma once

#include "covfold/model/coverage.h"

/* Decides by file->all and drops from the sections. Returns whether anything was dropped. */
bool file_drop_anonymous_branches(struct file *file);
