/* names.h - the order that people expect of names, and the parts of a function's name. */
#pragma once

#include "covfold/base/span.h"

/* "apple" before "Zed", and "2" before "10". Only equal bytes compare equal, and the paths below
 * one directory stay together. script/cells.js has the same order. */
int compare_names(struct span a, struct span b);

/* Cuts a name at the parenthesis that pairs with its last one. */
struct span without_parameters(struct span name);
/* Of such a name, all up to its last ":". */
struct span scope_of(struct span name);
