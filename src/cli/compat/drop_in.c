#include "covfold/cli/commands.h"

front_end_fn *drop_in_front_end(const char *name)
{
    return strcmp(name, "lcov_cobertura") == 0 ? lcov_cobertura_front_end : NULL;
}
