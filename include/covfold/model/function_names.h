/* function_names.h - what a function's symbol, or its demangled name, says of its source. */
#pragma once

#include "covfold/base/buffer.h"

/* llvm-cov names a static function "unit.c:f". This gives "f", and other symbols whole. */
struct span symbol_without_unit(struct span symbol);
/* The symbol that a compiler's clone was made from: "f" for "f.isra.0.cold". Else all of it. */
struct span symbol_without_clone(struct span symbol);
/* Whether it looks like one of C++, Rust or D. */
bool symbol_is_mangled(struct span symbol);

/* Whether the name, mangled or not, says that it is defined within a function, as a lambda is. */
bool name_is_local(struct span name);

/* Whether a tool has made it up, with a number that any edit above may change. */
bool name_is_anonymous(struct span name);

/* Appends a demangled name with an ellipsis for template arguments, and no clone's suffix. */
void name_add_label(struct buffer *out, struct span name);

/* Appends what the instances, variants and clones of one definition have in common, and other
 * definitions on its line do not. Returns false if the name's brackets do not pair. */
bool name_add_definition(struct buffer *out, struct span name);

/* Appends the end of a Rust function's demangled path, which its crate and its instance have no
 * part in: "inc" or, for a closure, "{closure#0}::{closure#1}". */
void name_add_rust_tail(struct buffer *out, struct span name);
