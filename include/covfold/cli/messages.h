/* messages.h - what a job asks of its warnings and errors: a log of them, and their numbers. */
#pragma once

#include "covfold/cli/job.h"

/* Asks for a log at `path`, unless that would replace an input or an output, which it reports. */
bool message_log_request(struct job *job, const char *path);
/* Prints the waiting messages, and writes the log if there is to be one. Reports a failure. */
bool message_log_write(struct job *job);

/* Reports each of the job's expected counts that makes no sense. Returns whether to go on. */
bool message_counts_are_valid(const struct job *job);
/* Reports each that does not hold, as an error of class `count`. */
void message_counts_check(const struct job *job);
