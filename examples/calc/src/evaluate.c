#include "calc.h"

#include <ctype.h>

struct scan {
    const char *at;
    enum calc_error error;
};

static long sum(struct scan *scan);

static long fail(struct scan *scan, enum calc_error error)
{
    if (scan->error == CALC_OK)
        scan->error = error;
    return 0;
}

static int take(struct scan *scan, char wanted)
{
    while (*scan->at == ' ')
        scan->at++;
    if (*scan->at != wanted)
        return 0;
    scan->at++;
    return 1;
}

static long atom(struct scan *scan)
{
    long value = 0;

    if (take(scan, '-'))
        return -atom(scan);
    if (take(scan, '(')) {
        value = sum(scan);
        return take(scan, ')') ? value : fail(scan, CALC_SYNTAX);
    }
    if (!isdigit((unsigned char)*scan->at))
        return fail(scan, CALC_SYNTAX);
    while (isdigit((unsigned char)*scan->at))
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, *scan->at++ - '0', &value))
            return fail(scan, CALC_OVERFLOW);
    return value;
}

static long remainder_of(struct scan *scan, long left, long right)
{
    return right == 0 ? fail(scan, CALC_DIVISION_BY_ZERO) : left % right;
}

static long product(struct scan *scan)
{
    long value = atom(scan);

    for (;;) {
        if (take(scan, '*')) {
            if (__builtin_mul_overflow(value, atom(scan), &value))
                return fail(scan, CALC_OVERFLOW);
        } else if (take(scan, '/')) {
            long divisor = atom(scan);
            if (divisor == 0)
                return fail(scan, CALC_DIVISION_BY_ZERO);
            value /= divisor;
        } else if (take(scan, '%')) {
            value = remainder_of(scan, value, atom(scan));
        } else {
            return value;
        }
    }
}

static long sum(struct scan *scan)
{
    long value = product(scan);

    for (;;) {
        int subtracts = take(scan, '-');
        if (!subtracts && !take(scan, '+'))
            return value;
        long term = product(scan);
        if (__builtin_add_overflow(value, subtracts ? -term : term, &value))
            return fail(scan, CALC_OVERFLOW);
    }
}

enum calc_error calc_evaluate(const char *text, long *result)
{
    struct scan scan = { text, CALC_OK };

    *result = sum(&scan);
    if (!take(&scan, '\0'))
        fail(&scan, CALC_SYNTAX);
    return scan.error;
}
