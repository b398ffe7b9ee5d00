/* context.h - what a --context-script tells of the machine or the build. */
#pragma once

#include "covfold/cli/run.h"

/* Fills run->context, and stages the job's `context_file`. Returns whether the run goes on. */
MUST_CHECK bool context_ask(struct run *run);
