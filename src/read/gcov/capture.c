#include "covfold/read/capture.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
bool capture_read(const struct runtime *rt, const struct capture_options *options, enum dialect dialect, struct coverage *coverage) { return diag_fail(rt->diag, NOWHERE, "capture is not built yet"); }
bool capture_zero_counters(const struct runtime *rt, const struct capture_options *options) { return diag_fail(rt->diag, NOWHERE, "capture is not built yet"); }
