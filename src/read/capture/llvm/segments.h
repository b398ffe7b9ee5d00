/* segments.h - flattens the regions of a source, from all its functions, as llvm-cov does. */
#pragma once

#include "../../llvm_records.h"

/* The regions of one source, summed by their place and kind. All zeros is an empty one. */
struct region_sums {
    struct region_sum {
        position start, end;
        uint64_t count;
        enum region_kind kind;
        bool is_used;
    } * slots;
    size_t count, capacity;
};

/* The region is no branch, decision or condition. */
void region_sums_add(struct region_sums *sums, const struct llvm_region *region);
/* Adds `from`, and leaves it empty. */
void region_sums_move(struct region_sums *into, struct region_sums *from);
/* Replaces `segments`, and leaves the sums empty. */
void region_sums_flatten(struct region_sums *sums, segment_list *segments);
