/* list.h - the table of `lcov --list`. */
#pragma once

#include "covfold/write/outputs.h"

extern const struct output_format list_output;
