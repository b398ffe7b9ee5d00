#include "common.h"

int main(int count, char **)
{
    empty_in_second();
    if (count > 5)
        return only_in_second(count);
    return only_in_second(1234) + larger(count, 0) + in_library(0, 1, 0) < 0;
}
