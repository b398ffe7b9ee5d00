/* skimmer.h - takes repeats straight from an input, for as long as one follows another. Their ends
 * are not searched for nor their lines counted, and each read is compared while it is in the cache.
 * It reports nothing, and leaves the first section that differs to be cut into a chunk. */
#pragma once

#include <stdatomic.h>

#include "repeats.h"

/* One for each thread. */
struct skimmer {
    struct repeats *repeats;
    struct comparer comparer;
    const atomic_uint *helpers; /* of the input at hand; it stops for them, as they need chunks */
    bool has_taken;             /* some section; for the caller to reset */
};

/* The chunk's memory has what was read of the chunker's input, from between two sections. It is
 * left with what was read but not taken. */
void skim(struct skimmer *skimmer, struct chunker *chunker, struct chunk *chunk);
