/* line_set.h - line numbers, held as ranges. All zeros is an empty set. */
#pragma once

#include "covfold/model/records.h"

struct line_set {
    VEC(struct line_range) ranges; /* ascending, with a gap after each */
};

/* Ranges must come in the order of their first lines, or of their last. An empty one is skipped. */
void line_set_add(struct line_set *set, uint32_t first, uint32_t last);
/* The set of ranges in any order. Frees them. */
struct line_set line_set_of(struct line_range *ranges, size_t count);
/* Adds all of `other`, in any order. */
void line_set_join(struct line_set *set, const struct line_set *other);
bool line_set_has(const struct line_set *set, uint32_t line);
/* Leaves the set empty and usable. */
void line_set_free(struct line_set *set);
