/* packages.h - what a source of the JVM says of itself. */
#pragma once

#include "covfold/base/memory.h"
#include "covfold/source/languages.h"

/* Appends the packages that it declares, as "org/demo/"; only Scala may have several. A NUL must
 * follow `source`. */
void source_list_packages(const struct language *language, struct span source,
                          struct strings *packages);

/* Whether it is Kotlin that leaves all its code to other files, by `expect`. */
bool source_only_expects(const struct language *language, struct span source);
