/* dialect.h - the lcov release whose habits a run follows. */
#pragma once

enum dialect {
    DIALECT_OWN, /* covfold's: FN and FNDA, and whatever else the inputs had */
    DIALECT_1_16,
    DIALECT_2_0,
    DIALECT_2_5,
};

/* The release's number; NULL for covfold's own. */
static inline const char *dialect_name(enum dialect dialect)
{
    static const char *const names[] = { 0, "1.16", "2.0", "2.5" };

    return names[dialect];
}
