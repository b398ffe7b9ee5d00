/* checks.h - tests of the records that the filters kept. */
#pragma once

#include "sieve.h"

/* Reports the first line whose checksum is not the source's, and gives every line that lacks a
 * checksum one. Needs `text`. */
void check_checksums(const struct sieve *sieve);

/* Reports the largest count if it is above `limit`. */
void check_counts(const struct sieve *sieve, uint64_t limit);
