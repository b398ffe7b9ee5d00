#include <algorithm>

#include "calc.h"

template <typename T> T larger(T a, T b)
{
    return std::max(a, b);
}

int main()
{
    int sum = 0;

    for (int i = 0; i < 5; i++)
        sum += clamp(i, 2);
    return larger(sum, vendor_twice(3)) != larger(7.0, 1.0);
}
