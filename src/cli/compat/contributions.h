/* contributions.h - what each input adds to a merged run. The inputs are read again, one by one. */
#pragma once

#include "covfold/cli/job.h"

/* Appends a line for each input that has a source or test, or hits a record, that no input before
 * it does. Returns their number. */
size_t list_useful_inputs(struct buffer *out, const struct run *run);

/* Appends "NAME: PATH:LINE" for each function that was called, over the inputs that call it. */
void list_callers(struct buffer *out, const struct run *run);
