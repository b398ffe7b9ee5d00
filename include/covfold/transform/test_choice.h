/* test_choice.h - scores the tests of a coverage that has footprints, and chooses among them. */
#pragma once

#include "covfold/model/coverage.h"
#include "covfold/model/footprints.h"
#include "covfold/project/project.h"
#include "covfold/read/diff.h"

struct test_choice {
    const char *changed_by; /* a diff from the measured sources: only tests that it concerns */
    const char *since;      /* a revision, in its place */
    bool minimal;           /* only so many of them that they hit all that they hit together */
    bool is_for_runner;     /* any change then concerns the tests that have no counts, too */
};

static inline bool choice_is_by_change(const struct test_choice *choice)
{
    return choice->changed_by || choice->since;
}

struct measured_change {
    const struct runtime *rt;
    const struct diff *diff; /* NULL if the choice is by no change */
    struct project *project;
    const struct sources *sources;
    const struct coverage *coverage;
};

/* By name. The rows borrow from the coverage, and the caller frees their array. */
struct test_rows tests_choose(const struct test_choice *choice,
                              const struct measured_change *change);

/* Sets the flag of each test that ran what the diff touches. Where it cannot judge that, it warns,
 * sets them all, and returns false. */
bool tests_mark_changed(const struct measured_change *change, bool *is_chosen);
