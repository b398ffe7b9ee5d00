/* ctest_driver.h - has CTest run a build's tests, each with variables of ours.
 *
 * CTest runs in a driver directory, whose list of tests takes in the build's and then adds to the
 * ENVIRONMENT of each. So fixtures, locks, time limits and verdicts are all CTest's own, and the
 * build's files stay as they are. */
#pragma once

#include "covfold/base/buffer.h"
#include "covfold/base/runtime.h"
#include "covfold/read/ctest.h"

struct ctest {
    const struct runtime *rt;
    const char *build, *scratch;     /* absolute */
    const struct strings *arguments; /* the user's, for CTest */
    unsigned jobs;                   /* tests at a time; 0 leaves it to CTest */
    struct buffer properties;        /* the driver's own; the caller frees it */
};

/* Appends the names of the tests that the arguments select, fixtures included. Reports a failure.
 */
MUST_CHECK bool ctest_list(const struct ctest *ctest, struct strings *names);
/* Sends the counters of the tests of that name to `directory`. */
void ctest_redirect(struct ctest *ctest, struct span name, const char *directory);

typedef void ctest_end_fn(void *context, const struct ctest_event *event);

/* Runs the tests and prints what CTest says; if `is_terse`, not that a test has started or passed.
 * Calls `ended` as each test ends. Returns CTest's status, or reports a failure and returns -1. */
int ctest_run(const struct ctest *ctest, bool is_terse, ctest_end_fn *ended, void *context);
