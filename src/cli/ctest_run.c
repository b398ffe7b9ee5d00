/* A test is captured as soon as it ends, since the counters of all may not fit on the disk. */
#include "ctest_run.h"

#include <errno.h>
#include <unistd.h>

#include "covfold/base/destination.h"
#include "covfold/base/files.h"
#include "covfold/base/name.h"
#include "covfold/base/path.h"
#include "covfold/base/progress.h"
#include "covfold/base/stream.h"
#include "ctest_driver.h"
#include "test_counters.h"

enum { MARK_WITHIN = 8192 };

/* All the tests of one name. */
struct test {
    struct name name;
    size_t number, running;
    char *counters, *file;
    const char *failure; /* in CTest's words */
    bool has_run, is_written, is_lost;
};

struct suite {
    const struct runtime *rt;
    const struct job *job;
    char *mark; /* a comment that tells the files of this build's tests from all others */
    struct arena arena;
    struct name_set by_name;
    VEC(struct test *) tests;
    size_t ended, total;
    /* The first in CTest's order that has counters. Only its file has the objects that never ran,
     * or the time and the files would grow with the tests times the build. It is captured last. */
    struct test *first;
};

static void add_tests(struct suite *suite, struct ctest *ctest, const struct strings *names)
{
    for (size_t i = 0; i < names->count; i++) {
        struct span name = span_of(names->items[i]);
        bool is_new;
        struct test *test =
            name_intern(&suite->by_name, &suite->arena, name, sizeof *test, &is_new);

        test->running++;
        if (!is_new)
            continue;
        test->number = i;
        test->counters = xformat("%s/%zu", ctest->scratch, i);
        test->file = test_file_in(suite->job->test_run.output, name);
        VEC_PUSH(suite->tests, test);
        ctest_redirect(ctest, name, test->counters);
    }
    suite->total = names->count;
}

static void capture_test(struct suite *suite, struct test *test)
{
    const struct test_counters counters = {
        test->name.text,
        test->counters,
        test->file,
        suite->mark,
        .adds_to_file = test->is_written,
        .counts_whole_build = test == suite->first && suite->job->capture.all,
    };
    bool is_written = counters_capture(suite->rt, suite->job, &counters);

    test->is_written |= is_written;
    test->is_lost |= !is_written;
    remove_tree(test->counters);
}

/* Captures the test that is not the first, if there is one now. */
static void offer_as_first(struct suite *suite, struct test *test)
{
    struct test *later = test;

    if (test == suite->first || !is_directory(test->counters))
        return;
    if (!suite->first || test->number < suite->first->number) {
        later = suite->first;
        suite->first = test;
    }
    if (later)
        capture_test(suite, later);
}

static void note_end(void *context, const struct ctest_event *event)
{
    struct suite *suite = context;
    struct test *test = name_set_get(&suite->by_name, event->name);

    if (!test)
        return;
    bool is_repeat = test->running == 0;

    test->has_run |= event->outcome != CTEST_DISABLED && event->outcome != CTEST_UNSTARTED;
    if (event->outcome >= CTEST_FAILED)
        test->failure = arena_copy(&suite->arena, event->verdict);
    else if (is_repeat)
        test->failure = NULL;
    if (is_repeat)
        return;
    progress_show(suite->rt->progress, "testing", ++suite->ended, suite->total);
    if (--test->running == 0)
        offer_as_first(suite, test);
}

/* Counters may come after a test's end, as from a server that a fixture has started. Returns false
 * if the build seems not to be measured at all. */
static bool capture_the_rest(struct suite *suite, bool have_all_passed)
{
    for (size_t i = 0; i < suite->tests.count; i++)
        offer_as_first(suite, suite->tests.items[i]);
    if (suite->first)
        capture_test(suite, suite->first);
    else if (have_all_passed)
        return diag_fail(suite->rt->diag, NOWHERE,
                         "no test has left any counters; compile and link with --coverage");
    for (size_t i = 0; i < suite->tests.count; i++) {
        struct test *test = suite->tests.items[i];

        if (test->has_run && !test->is_written)
            capture_test(suite, test);
        if (test->is_lost && !suite->first)
            return false;
    }
    return true;
}

/* The counts of a test that is gone, or has not run this time, must not stand in for today's. With
 * arguments for CTest, a test that is not listed may only have been left out. */
static void remove_old_files(struct suite *suite)
{
    const char *directory = suite->job->test_run.output;
    const struct search search = { .suffix = TEST_FILE_SUFFIX, .shallow = true };
    char *line = xformat("\n#%s\n", suite->mark);
    struct strings files = { 0 };
    struct name_set written = { 0 };

    for (size_t i = 0; i < suite->tests.count; i++) {
        const struct test *test = suite->tests.items[i];

        if (test->is_written)
            name_set_claim(&written, &suite->arena, path_base_name(span_of(test->file)));
        else
            strings_add(&files, test->file);
    }
    if (suite->job->test_run.command.count == 0 && is_directory(directory))
        find_files(suite->rt->diag, directory, &search, &files);
    for (size_t i = 0; i < files.count; i++)
        if (!name_set_get(&written, path_base_name(span_of(files.items[i]))) &&
            file_has_text(files.items[i], MARK_WITHIN, line) && unlink(files.items[i]) != 0)
            diag_fail(suite->rt->diag, (struct place){ .file = files.items[i] },
                      "is out of date, but cannot be removed: %s", strerror(errno));
    name_set_free(&written);
    strings_free(&files);
    free(line);
}

static void report(const struct suite *suite, int status)
{
    struct diag *diag = suite->rt->diag;
    size_t written = 0, failed = 0;

    for (size_t i = 0; i < suite->tests.count; i++) {
        const struct test *test = suite->tests.items[i];

        written += test->is_written;
        failed += test->failure != NULL;
        if (test->failure)
            diag_fail(diag, NOWHERE, "the test '%s' has not passed: %s", test->name.text,
                      test->failure);
        if (test->is_lost)
            diag_fail(diag, NOWHERE, "the counts of the test '%s' are lost", test->name.text);
    }
    if (status > 0 && failed == 0)
        diag_fail(diag, NOWHERE, "ctest exited with status %d", status);
    if (!suite->job->quiet && written > 0)
        printf("Wrote the counts of %zu test%s. Give their directory to `covfold report`.\n",
               written, written == 1 ? "" : "s");
}

bool run_ctest(const struct runtime *rt, const struct job *job, const char *scratch)
{
    char *build = destination_resolve(job->capture.directories.items[0]);
    struct ctest ctest = { rt, build, scratch, &job->test_run.command,
                           .jobs = getenv("CTEST_PARALLEL_LEVEL") ? job->threads : rt->threads };
    struct suite suite = { rt, job, .mark = xformat(" A test of CTest in %s", build) };
    struct strings names = { 0 };

    if (ctest_list(&ctest, &names)) {
        add_tests(&suite, &ctest, &names);
        int status = ctest_run(&ctest, job->quiet || rt->progress, note_end, &suite);

        progress_erase(rt->progress);
        if (status >= 0 && capture_the_rest(&suite, status == 0 && ctest.arguments->count == 0))
            remove_old_files(&suite);
        report(&suite, status);
    }
    for (size_t i = 0; i < suite.tests.count; i++) {
        free(suite.tests.items[i]->counters);
        free(suite.tests.items[i]->file);
    }
    free(suite.tests.items);
    name_set_free(&suite.by_name);
    arena_free(&suite.arena);
    free(suite.mark);
    strings_free(&names);
    buffer_free(&ctest.properties);
    free(build);
    return !diag_failed(rt->diag);
}
