#include "common.h"
#include "system.h"

static int helper(int value)
{
#if 0
    value++;
#endif
    switch (value) {
    case 0:
        return 1;
    case 1:
    case 2:
        break;
    }
    return larger(value, 2);
}

template <class... Numbers> static bool is_any_two(Numbers... numbers)
{
    bool is_any = false, each[] = { (is_any = is_any || numbers == 2)... };

    return is_any && each[0];
}

int in_library(int a, int b, int c)
{
    int sum = helper(a);

    ADD_IF(sum, ANY(a, b, c));
    if (BARE_OR(a, b) || (c && a > 1) || (b > 1 && c > 1))
        sum++;
    if ((a || b) && (c || a > 2) && 1)
        sum++;
    if (BOTH(a > 0, b < 9) || c > 9)
        sum++;
    if (a > 9 || BOTH(b > 0, larger(c > 0 && a > 0, false)))
        sum++;
    if (IS_SMALL(a) || (b > 1 && SOME(c)))
        sum += is_any_two(a, b, c);
    if (SOME(a) && IS_SMALL(b))
        sum++;
    return BOTH(a, c) ? sum : c || BOTH(b, a);
}
