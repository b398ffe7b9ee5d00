#include "covfold/cli/commands.h"

const struct option_spec capture_option_table[] = { { 0 } };
