/* Control flow that is hard to count. Lines that hold several statements are meant to. */
#include <setjmp.h>
#include <stdlib.h>

#include "shared.h"

static jmp_buf escape;

static int loops_on_one_line(int n)
{
    int sum = 0;

    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            if (j % 3)
                sum++;
            else if (j == 6)
                break;
    while (n-- > 0) {
        if (n & 1)
            continue;
        do
            sum++;
        while (sum % 4);
    }
    for (int i = 0; i < 9; i++) {
        for (int j = 0; j < 4; j++) {
            if (i == j)
                goto next;
            if (i > 6)
                sum += j;
        }
    next:
        sum++;
    }
    return sum;
}

static int tangle(int n)
{
    int sum = 0;

    if (n & 1)
        goto b;
a:
    if (n-- % 3 == 0)
        goto c;
b:
    sum++;
    if (n-- % 5 == 0)
        goto a;
c:
    if (n < 0)
        return sum;
    else if (n & 2)
        goto a;
    else {
        n--;
        goto b;
    }
}

static int computed_goto(int n)
{
    static void *const targets[] = { &&even, &&odd };
    int steps = 0;

again:
    if (n == 1)
        return steps;
    steps++;
    goto *targets[n & 1];
even:
    n /= 2;
    goto again;
odd:
    n = 3 * n + 1;
    goto again;
}

static int classify(int c)
{
    switch (c) {
    case 9:
        return 4;
    case 1:
    case 2:
        c++; /* falls through */
    case 0:
        return c > 2 && c < 9 ? twice(c) : c || clamp(c, 1);
    case 70 ... 90:
        break;
    default:
        if ((c > 4 && c % 2 == 0) || (c == 3 && clamp(c, 2)))
            return -1;
    }
    return 0;
}

static int steps_from_elsewhere(int v)
{
#include "steps.inc"
    v += 3;
#include "steps.inc"
#line 900 "grammar.y"
    if (v > 20)
        v--;
#line 75 "flow.c"
    return v;
}

#define TWINS(name)                                                                                \
    static int name##_up(int v)                                                                    \
    {                                                                                              \
        return v > 3 ? v : v + 1;                                                                  \
    }                                                                                              \
    static int name##_down(int v)                                                                  \
    {                                                                                              \
        while (v > 2)                                                                              \
            v--;                                                                                   \
        return v;                                                                                  \
    }
TWINS(count)

int never_called(int v)
{
    return v ? clamp(v, 2) : 0;
}

static void jump_if(int condition)
{
    if (condition)
        longjmp(escape, 1);
}

static void leave(int status)
{
    if (status == 0)
        exit(status);
}

int main(void)
{
    volatile int sum = 0, jumps = 0;

    for (int i = 0; i < 24; i++)
        sum += loops_on_one_line(i) + tangle(i) + computed_goto(i + 1) + classify(i) +
               steps_from_elsewhere(i) + count_up(i) + count_down(i);
    if (setjmp(escape))
        jumps++;
    jump_if(jumps < 3);
    leave(sum == 0);
    return 1;
}
