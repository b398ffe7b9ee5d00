/* rust_tests.h - finds the code of a Rust source that is there only for tests. */
#pragma once

#include "covfold/model/line_set.h"
#include "covfold/source/outline.h"

/* All zeros is an empty one. */
struct rust_tests {
    struct line_set lines; /* of what #[cfg(test)], #[test] and their kin are on */
    /* Such modules in files of their own: as "outer/name", or by a #[path] from this file's
     * directory. */
    struct strings modules, files;
    bool is_all_tests; /* by #![cfg(test)] */
};

void rust_tests_find(const struct outline *outline, struct rust_tests *tests);
void rust_tests_free(struct rust_tests *tests);
