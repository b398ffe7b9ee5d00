/* anonymous_branches.h - reconciles Cobertura's "k of n taken" with a tracefile's own branches.
 * The two describe the same branches but cannot be paired, so on a line that has both only the
 * tracefile's stay. That is so whenever they meet, and the merge laws hold. */
#pragma once

#include "covfold/model/coverage.h"

/* Takes a finished coverage and leaves it finished. Returns whether the run goes on. */
MUST_CHECK bool anonymous_branches_yield(const struct runtime *rt, struct coverage *coverage);
