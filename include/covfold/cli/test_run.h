/* test_run.h - `covfold run`: runs tests, each with counters of its own, and captures them. */
#pragma once

#include "covfold/cli/job.h"

/* Returns the exit status: a single command's, unless that is 0 and the capture has failed. */
int run_tests(const struct job *job);
