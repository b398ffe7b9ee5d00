/* rust_tests.h - finds the code of a Rust source that is there only for tests. */
#pragma once

#include "covfold/model/line_set.h"
#include "covfold/source/outline.h"

/* All zeros is an empty one. */
struct rust_tests {
    struct line_set lines;  /* of what #[cfg(test)], #[test] and their kin are on */
    struct strings modules; /* that are declared so, and lie in files of their own */
    bool is_all_tests;      /* by #![cfg(test)] */
};

void rust_tests_find(const struct outline *outline, struct rust_tests *tests);
void rust_tests_free(struct rust_tests *tests);
