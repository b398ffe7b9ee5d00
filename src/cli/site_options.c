#include "covfold/cli/commands.h"

const struct option_spec site_option_table[] = { { 0 } };
