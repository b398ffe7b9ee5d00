/* test_choice.h - scores the tests of a coverage that has footprints, and chooses among them. */
#pragma once

#include "covfold/model/coverage.h"
#include "covfold/model/footprints.h"
#include "covfold/project/project.h"
#include "covfold/read/diff.h"

struct test_choice {
    const char *changed_by; /* a diff from the measured sources: only tests that it concerns */
    bool minimal;           /* only so many of them that they hit all that they hit together */
};

/* By name. The rows borrow from the coverage, and the caller frees their array. */
struct test_rows tests_choose(struct diag *diag, const struct test_choice *choice,
                              struct project *project, const struct coverage *coverage);

/* Sets the flag of each test that ran what the diff touches, and names what it cannot judge. */
void tests_mark_changed(struct diag *diag, const struct diff *diff, struct project *project,
                        const struct coverage *coverage, bool *is_chosen);
