/* generated.h - tells sources that a program wrote. */
#pragma once

#include "covfold/base/diag.h"
#include "covfold/source/languages.h"

/* Whether the comments before its first code say so. `language` may be NULL. */
bool source_is_generated(const struct language *language, struct span source, struct diag *diag);
