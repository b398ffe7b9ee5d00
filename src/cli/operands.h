/* operands.h - from a job's operands to the files that it reads. */
#pragma once

#include "covfold/cli/run.h"

/* Fills the run's inputs, baselines and operands of set operations. Returns whether it goes on. */
MUST_CHECK bool run_find_inputs(struct run *run);
