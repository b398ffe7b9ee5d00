/* steps.h - what a run does between reading and writing. */
#pragma once

#include "covfold/cli/run.h"

/* Reads more inputs, such as a baseline, under the job's patterns but not its filters. `figures`
 * are those that they give. The caller frees the finished result. Returns NULL if the run has
 * stopped. */
struct coverage *run_load(struct run *run, const struct strings *inputs, enum doubted figures);

/* Whether its only output is a plain tracefile, and no step reads the lines or branches. */
bool job_only_rewrites(const struct job *job);

/* Both return whether the run goes on. */

/* Applies set operations and filters. */
MUST_CHECK bool run_transform(struct run *run);
/* Compares the coverage with a diff, a baseline and the history, shares it out among owners,
 * authors and tests, and judges the gates. */
MUST_CHECK bool run_judge(struct run *run);
