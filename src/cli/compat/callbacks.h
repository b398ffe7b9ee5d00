/* callbacks.h - gives a job the programs that a drop-in's options and lcovrc keys name. */
#pragma once

#include "drop_in.h"

/* Whether the key names a program. covfold's own commands run none that a file names. */
bool key_names_program(const char *key, const char *value);

/* After the options and keys have been applied. Reports a module that has no built-in. */
MUST_CHECK bool callbacks_configure(struct invocation *invocation);
