/* sets.h - --intersect and --subtract. Both go by whether a record exists, not by its count. */
#pragma once

#include "covfold/model/coverage.h"

enum set_operation { SET_INTERSECT, SET_SUBTRACT };

/* Takes finished coverages and leaves `coverage` finished. Returns whether the run goes on. */
MUST_CHECK bool set_operation_apply(const struct runtime *rt, enum set_operation operation,
                                    struct coverage *coverage, const struct coverage *other);
