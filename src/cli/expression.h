/* expression.h - the value of arithmetic, comparisons and logic on numbers, as Perl writes them. */
#pragma once

#include "covfold/base/span.h"

/* `variable` stands for `its_value`. Returns false if `text` is no such expression. */
bool expression_value(struct span text, struct span variable, double its_value, double *value);
