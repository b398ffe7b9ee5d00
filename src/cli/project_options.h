/* project_options.h - gives a job those keys of the project file that concern its command. */
#pragma once

#include "covfold/base/name.h"
#include "project_file.h"

/* Call it once the command line, which gave the `typed` options, is in the job. Adds the names of
 * the keys that it takes to `given`. Reports a fault in the file, and returns false. */
MUST_CHECK bool project_options_apply(struct job *job, const struct command *command,
                                      const struct settings *typed, struct name_set *given);
