/* saved_inputs.h - the output of genhtml --save: copies of the tracefiles, baselines and diff. */
#pragma once

#include "covfold/cli/job.h"

/* Its path is a directory. */
extern const struct output_format saved_inputs_output;
