/* authors.h - coverage by who last changed each line, and by how long ago. */
#pragma once

#include "covfold/model/authorship.h"
#include "covfold/model/grouping.h"

/* All zeros is 7, 30 and 180 days. */
struct age_bins {
    VEC(uint32_t) limits;  /* ascending: the most days that each bin but the last holds */
    struct strings labels; /* one for each bin, or none */
};

size_t age_bin_of(const struct age_bins *bins, uint64_t days);

/* Fills the two empty groupings from the files' commits. Ages stay in the order of the bins. */
void group_by_commits(const struct coverage *coverage, const struct age_bins *bins, int64_t now,
                      struct grouping *authors, struct grouping *ages);
