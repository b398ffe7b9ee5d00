/* prune.h - removes records from finished sections, which stay finished. */
#pragma once

#include "covfold/model/line_set.h"
#include "covfold/model/totals.h"

/* Removes each `record` of a table for which `condition` holds. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a declarator reads better without them */
#define TABLE_DROP_IF(records, record, condition)                                                  \
    do {                                                                                           \
        size_t kept_ = 0;                                                                          \
        for (size_t at_ = 0; at_ < (records).count; at_++) {                                       \
            const __typeof__(*(records).items) *record = &(records).items[at_];                    \
            if (!(condition))                                                                      \
                (records).items[kept_++] = *record;                                                \
        }                                                                                          \
        table_shrink(&(records).table, kept_);                                                     \
    } while (0)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Each drops more than the one before. A function is on the line where it starts. */
enum reach { DROP_BRANCHES /* and conditions */, DROP_LINES /* and regions */, DROP_FUNCTIONS };

void section_drop(struct section *section, const struct line_set *lines, enum reach reach);
/* A region goes with its first line, or with all its missed ones: a block's first line has only its
 * brace. */
void section_drop_regions(struct section *section, const struct line_set *lines);

/* Keep the records whose keys `other` has, or those whose keys it lacks. */
void section_keep_common(struct section *section, const struct section *other);
void section_drop_common(struct section *section, const struct section *other);
