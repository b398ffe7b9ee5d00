/* ctest_run.h - `covfold run --ctest`: a file of counts for each of CTest's tests. */
#pragma once

#include "covfold/cli/job.h"

/* Works in the empty directory `scratch`. Returns whether every test passed and was captured. */
bool run_ctest(const struct runtime *rt, const struct job *job, const char *scratch);
