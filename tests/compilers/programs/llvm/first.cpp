#include "common.h"

struct Shape {
    Shape(int sides) : sides(sides > 2 ? sides : 3)
    {
        if (sides > 100)
            throw sides;
    }
    int sides;
};

int main(int count, char **)
{
    auto twice = [](int value) { return 2 * value; };
    int sum = only_in_first(count) + twice(larger(1.0, 2.0));

    for (int bits = 0; bits < 27; bits += 1 + count)
        sum += in_library(bits % 3, bits / 3 % 3, bits / 9);
    try {
        sum += Shape(count * 60).sides;
    } catch (int) {
        sum = 0;
    }
    return sum < 0;
}
