#include "covfold/transform/sets.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
bool set_operation_apply(const struct runtime *rt, enum set_operation operation, struct coverage *coverage, const struct coverage *other) { return diag_fail(rt->diag, NOWHERE, "set operations are not built yet"); }
