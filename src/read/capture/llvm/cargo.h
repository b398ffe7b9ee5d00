/* cargo.h - what the names in cargo's build directory tell of a program. */
#pragma once

#include "covfold/base/memory.h"

bool is_build_script(const char *program);
/* Whether a run of a profile's names has the `main` of one. */
bool names_build_script(struct span names);

/* Appends the programs that cargo has built of the same target, with another version, compiler or
 * set of features. The program itself may be among them. */
void cargo_list_variants(const char *program, struct strings *variants);
