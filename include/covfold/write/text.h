/* text.h - summaries for the console. */
#pragma once

#include "covfold/write/outputs.h"

/* Appends a line for each kind of data, and then what there is of a trend, owners, authors, a
 * patch and a baseline. */
void text_totals(struct buffer *out, const struct output_subject *subject);
