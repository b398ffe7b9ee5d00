/* languages.h - what a source's name says of its language. */
#pragma once

#include "covfold/base/span.h"

/* `extensions` are parted by spaces, and match in any case. */
bool path_has_extension(struct span path, struct span extensions);

/* C, C++, and the languages that extend them. */
bool language_is_c(struct span path);
/* Java, C# and their kin, whose tools start a method at its first statement. */
bool language_is_bytecode(struct span path);
