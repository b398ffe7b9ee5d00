/* dialect.h - the lcov release whose habits a run follows. */
#pragma once

enum dialect {
    DIALECT_OWN, /* covfold's: FN and FNDA, and whatever else the inputs had */
    DIALECT_1_16,
    DIALECT_2_0,
    DIALECT_2_5,
};
