/* ctest.h - reads what CTest prints. */
#pragma once

#include "covfold/base/memory.h"

/* Appends the names in the output of `ctest --show-only=json-v1`. Tests of two directories may
 * share one. Returns NULL, or what is wrong with it. */
const char *ctest_read_names(struct span listing, struct strings *names);

enum ctest_outcome {
    CTEST_STARTED,
    CTEST_PASSED,
    CTEST_SKIPPED, /* by its own choice, once it had started */
    CTEST_DISABLED,
    CTEST_FAILED,
    CTEST_UNSTARTED, /* as when its program is missing, or its fixture has failed */
};

struct ctest_event {
    enum ctest_outcome outcome;
    struct span name;    /* of a test that has ended */
    struct span verdict; /* in CTest's words, such as "Exception: SegFault" */
};

/* Whether the line tells of a test's start or end. The event borrows from it. */
bool ctest_read_event(struct span line, struct ctest_event *event);
