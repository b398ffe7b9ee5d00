/* package.h - counters that were packed on another machine. */
#pragma once

#include "covfold/read/capture.h"

/* Unpacks options->package into a scratch directory, and makes `unpacked` the options that capture
 * it. Reports a failure. package_close() follows either way. */
MUST_CHECK bool package_open(const struct runtime *rt, const struct capture_options *options,
                             struct capture_options *unpacked);
void package_close(struct capture_options *unpacked);
