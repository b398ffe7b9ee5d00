/* checks.h - tests of the records that the filters kept. */
#pragma once

#include "filtered_file.h"

/* Reports the first line whose checksum is not the source's, and gives every line that lacks a
 * checksum one. Needs `text`. */
void check_checksums(const struct filtered_file *target);

/* Reports the largest count if it is above `limit`. */
void check_counts(const struct filtered_file *target, uint64_t limit);
