/* A calculator for whole numbers, with + - * / % and parentheses. */
#pragma once

enum calc_error { CALC_OK, CALC_SYNTAX, CALC_DIVISION_BY_ZERO, CALC_OVERFLOW };

enum calc_error calc_evaluate(const char *text, long *result);
const char *calc_explain(enum calc_error error);
