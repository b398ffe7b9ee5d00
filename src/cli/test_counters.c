#include "test_counters.h"

#include <inttypes.h>

#include "covfold/base/files.h"
#include "covfold/base/name.h"
#include "covfold/cli/run.h"

enum { LONGEST_FILE_STEM = 120 };

struct strings counters_environment(const char *directory)
{
    struct strings variables = { 0 };

    VEC_PUSH(variables, xformat("GCOV_PREFIX=%s", directory));
    VEC_PUSH(variables, xstrdup("GCOV_PREFIX_STRIP=0"));
    VEC_PUSH(variables, xformat("LLVM_PROFILE_FILE=%s/%%p-%%m.profraw", directory));
    VEC_PUSH(variables, NULL);
    return variables;
}

/* A name that must be changed gets its hash too, so that "a/b" and "a b" have two files. */
char *test_file_in(const char *directory, struct span name)
{
    struct buffer stem = { 0 };

    for (size_t i = 0; i < MIN(name.size, LONGEST_FILE_STEM); i++) {
        char c = name.data[i];
        bool is_plain = is_word_char(c) || (i > 0 && (c == '.' || c == '-'));

        buffer_add(&stem, is_plain ? (struct span){ &c, 1 } : SPAN("_"));
    }
    if (!span_equal(buffer_span(&stem), name) || name.size == 0)
        buffer_format(&stem, "-%08" PRIx32, name_key(name).hash);
    char *path =
        xformat("%s%s%s" TEST_FILE_SUFFIX, directory,
                span_ends_with(span_of(directory), SPAN("/")) ? "" : "/", buffer_string(&stem));

    buffer_free(&stem);
    return path;
}

enum attempt { ATTEMPT_WRITTEN, ATTEMPT_EMPTY, ATTEMPT_FAILED };

/* The job is a copy that borrows the lists of the user's. */
static enum attempt attempt_capture(const struct runtime *rt, struct job job, bool may_be_empty)
{
    struct coverage *model = NULL;

    job.policy.is_mute = true;
    job.policy.keep_going = false;
    job.policy.ignored[FAULT_EMPTY] = 0;
    job.diag = diag_new(&job.policy);
    enum attempt attempt = run_job(&job, &model) ? ATTEMPT_WRITTEN : ATTEMPT_FAILED;

    if (may_be_empty && diag_count(job.diag, FAULT_EMPTY, SEVERITY_ERROR) > 0)
        attempt = ATTEMPT_EMPTY;
    else
        diag_adopt(rt->diag, job.diag);
    coverage_free(model);
    diag_free(job.diag);
    return attempt;
}

bool counters_capture(const struct runtime *rt, const struct job *job,
                      const struct test_counters *counters)
{
    struct job part = *job;
    struct output output = { &lcov_output, counters->file };
    char *file = (char *)counters->file, *comment = (char *)counters->comment;
    char *name = xstrdup(counters->name);

    for (char *end = name; (end = strpbrk(end, "\r\n"));)
        *end = ' ';
    part.quiet = true;
    part.outer_staging = rt->staging;
    part.operands = (struct strings){ &file, .count = counters->adds_to_file };
    part.outputs.items = &output;
    part.outputs.count = 1;
    part.tracefile.of_capture = true;
    part.tracefile.comments = (struct strings){ &comment, .count = comment != NULL };
    part.capture.test_name = name;
    part.capture.run_directory = counters->directory;
    part.capture.all = counters->counts_whole_build;
    enum attempt attempt =
        is_directory(counters->directory) ? attempt_capture(rt, part, true) : ATTEMPT_EMPTY;

    if (attempt == ATTEMPT_EMPTY) {
        part.capture.all = true;
        part.capture.needs_counters = false;
        attempt = attempt_capture(rt, part, false);
        if (attempt == ATTEMPT_WRITTEN)
            diag_note(rt->diag, FAULT_EMPTY, NOWHERE,
                      "the test '%s' has no counts: it ran no measured code, or ended abruptly",
                      name);
    }
    free(name);
    return attempt == ATTEMPT_WRITTEN;
}
