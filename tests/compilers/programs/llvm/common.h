/* Inline functions that one program uses and another does not, and macros that hold branches. */
#pragma once

#define BOTH(a, b) ((a) && (b))
#define ANY(a, b, c) (BOTH(a, b) || (c))
#define BARE_OR(a, b) a || b
#define ADD_IF(sum, condition)                                                                     \
    do {                                                                                           \
        if (condition)                                                                             \
            ++(sum);                                                                               \
    } while (0)

int in_library(int a, int b, int c);

inline int only_in_first(int value)
{
    // A comment is no line of code.

    return value > 0 ? value : -value;
}

inline int only_in_second(int value)
{
    while (value > 9)
        value /= 10;
    return value;
}

inline int in_neither(int value)
{
    return value ? 1 : 2;
}

inline void empty_in_second()
{
}

template <class Number> Number larger(Number a, Number b)
{
    if (a < b || b == 0)
        return b;
    return a;
}
