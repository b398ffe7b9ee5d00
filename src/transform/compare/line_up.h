/* line_up.h - finds where a baseline's lines have gone, by the fingerprints of its sources. */
#pragma once

#include "records.h"

/* Sets the `moves` of each pair whose old file has a fingerprint. They may point into `found`,
 * which the caller frees. A file of today's that has no old one takes that of a pair whose source
 * is gone, if git holds it for the same file renamed. Adds a doubt for each text that git lacks. */
void line_up(const struct runtime *rt, const struct comparison *comparison,
             struct file_comparison *pairs, size_t count, struct diff *found);
