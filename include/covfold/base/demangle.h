/* demangle.h - C++, Rust and D symbols as c++filt prints them, but without Rust's hashes. Safe on
 * any thread. */
#pragma once

#include "covfold/base/buffer.h"

/* Appends the readable form of `symbol` and returns true; or appends nothing, if it is not
 * mangled or passes a limit. llvm-cov's "file.cpp:" prefix is kept.
 * A crafted symbol can keep it busy for ever; coverage_demangle() guards against that. */
bool demangle(struct buffer *out, const char *symbol);
