#include "covfold/cli/commands.h"

const struct option_spec filter_option_table[] = { { 0 } };
