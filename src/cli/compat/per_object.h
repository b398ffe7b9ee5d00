/* per_object.h - what geninfo does without -o: x.gcda.info beside each x.gcda. */
#pragma once

#include "covfold/cli/job.h"

/* Captures and filters as `job` says. Writes every tracefile, or reports why it writes none. */
MUST_CHECK bool write_tracefile_per_object(struct job *job);
