/* text.h - the totals, for the console. */
#pragma once

#include "covfold/model/changes.h"

/* Appends a line for each kind of data, and then, unless `changes` is NULL, the patch's rate and
 * the count of each category. */
void text_totals(struct buffer *out, const struct coverage *coverage,
                 const struct changes *changes);
