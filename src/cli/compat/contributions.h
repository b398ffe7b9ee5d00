/* contributions.h - what each input adds to a merged run. */
#pragma once

#include "covfold/write/outputs.h"

/* A line for each input that has a source or test, or hits a record, that no input before it does.
 * The run's `useful_inputs` receives their number. */
extern const struct output_format useful_inputs_output;

/* "NAME: PATH:LINE" for each function that was called, over the inputs that call it. */
extern const struct output_format callers_output;
