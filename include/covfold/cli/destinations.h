/* destinations.h - refuses outputs that would destroy something. Each function reports a failure.
 */
#pragma once

#include "covfold/cli/job.h"

/* Whether each output of the job has a file to itself. */
MUST_CHECK bool destinations_differ(const struct job *job);

/* Whether an output may go to `path`. Coverage data gives way only to more of its own format,
 * which `input_format` names or is NULL; and a file that the job reads gives way to nothing else.
 */
MUST_CHECK bool destination_loses_nothing(const struct job *job, const char *path,
                                          const char *input_format, const struct strings *inputs);
/* The same for all the job's outputs. */
MUST_CHECK bool destinations_lose_nothing(const struct job *job, const struct strings *inputs);
/* Lets runs that each add to one file take turns. Call it before the inputs are read. */
void destinations_lock_inputs(const struct job *job, struct staging *staging,
                              const struct strings *inputs);
/* Whether none of them would replace a source file that is measured. */
MUST_CHECK bool destinations_spare_sources(const struct job *job, const struct coverage *coverage);

/* Writes and publishes one file, outside of any run. */
MUST_CHECK bool destination_save(struct diag *diag, const char *path, struct span text);
