/* cargo.h - what the names in cargo's build directory tell of a program. */
#pragma once

#include "covfold/base/memory.h"

/* Whether the name of a program, or those of its functions, are a build script's. */
bool is_of_build_script(struct span names);

/* Appends the programs that cargo has built of the same target, with another version, compiler or
 * set of features. The program itself may be among them. */
void cargo_list_variants(const char *program, struct strings *variants);
