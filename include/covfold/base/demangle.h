/* demangle.h - C++, Rust and D symbols as c++filt prints them. Safe on any thread. */
#pragma once

#include "covfold/base/buffer.h"

/* Appends the readable form of `symbol` and returns true; or appends nothing, if it is not
 * mangled or passes a limit. llvm-cov's "file.cpp:" prefix is kept. */
bool demangle(struct buffer *out, const char *symbol);
