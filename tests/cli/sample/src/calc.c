#include "calc.h"

int clamp(int value, int limit)
{
    if (value < 0)
        return 0; /* LCOV_EXCL_LINE */
    if (value > limit)
        return limit;
    return value;
}

int never_called(int value)
{
    return value + 1;
}
