/* test_counters.h - the counters of one test, which lie in a directory of their own. The test's
 * programs make that directory when they first write to it. */
#pragma once

#include "covfold/cli/job.h"

#define TEST_FILE_SUFFIX ".covfold.gz"

/* The variables, each "NAME=VALUE", that send a program's counters there, and then NULL. The caller
 * frees them. */
struct strings counters_environment(const char *directory);

/* A path in `directory` for a test of any name. The caller frees it. */
char *test_file_in(const char *directory, struct span name);

struct test_counters {
    const char *name, *directory;
    const char *file;    /* that they are written to */
    const char *comment; /* for the start of the file; may be NULL */
    bool adds_to_file;
    bool counts_whole_build; /* with the objects that the test never ran */
};

/* Captures them with the job's options, and publishes the file at once. A test without counts gets
 * zeros for the whole build. A failure is reported to `rt`, which it does not stop. */
bool counters_capture(const struct runtime *rt, const struct job *job,
                      const struct test_counters *counters);
