/* steps.h - what a run does between reading and writing. */
#pragma once

#include "covfold/cli/run.h"

/* Reads more inputs, such as a baseline, under the job's selection but not its filters.
 * The caller frees the finished result. Returns NULL if the run has stopped. */
struct coverage *run_load(const struct run *run, const struct strings *inputs);

/* Both return whether the run goes on. */

/* Makes the coverage final, and compares it with a diff or a baseline. */
MUST_CHECK bool run_transform(struct run *run);
/* Shares it out among owners, authors and tests, reads the history, and judges the gates. */
MUST_CHECK bool run_judge(struct run *run);
