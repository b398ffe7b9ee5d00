#include <map> // LCOV_EXCL_LINE
A::~A() {}
int f(int a) { /* LCOV_EXCL_BR_START */
    std::map<int, const char *> m = {
        { 1'000, R"x(if)x" }, { '\'', "a\
b" } };
    return a > 1 && g(a, // LCOV_EXCL_BR_STOP LCOV_UNREACHABLE_START
                      a >> 2) ? 1 : 0; // LCOV_UNREACHABLE_STOP LCOV_EXCL_EXCEPTION_BR_LINE
}
