#include <stdio.h>

#include "calc.h"

const char *calc_explain(enum calc_error error)
{
    switch (error) {
    case CALC_SYNTAX:
        return "that is not an expression";
    case CALC_DIVISION_BY_ZERO:
        return "division by zero";
    case CALC_OVERFLOW:
        return "the number is too large";
    default:
        return "no error";
    }
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: calc EXPRESSION...\n", stderr);
        return 2;
    }
    for (int i = 1; i < argc; i++) {
        long result;
        enum calc_error error = calc_evaluate(argv[i], &result);
        if (error == CALC_OK)
            printf("%ld\n", result);
        else
            printf("%s: %s\n", argv[i], calc_explain(error));
    }
    return 0;
}
