#include "covfold/cli/test_run.h"

#include <unistd.h>

#include "covfold/base/destination.h"
#include "covfold/base/files.h"
#include "covfold/base/path.h"
#include "covfold/base/process.h"
#include "covfold/base/progress.h"
#include "covfold/base/staging.h"
#include "covfold/cli/run.h"
#include "ctest_run.h"
#include "test_counters.h"

/* As a shell has them. */
enum { STATUS_NOT_RUN = 127, STATUS_OF_SIGNALS = 128 };

static int run_command(const struct runtime *rt, const struct strings *command,
                       const char *counters)
{
    static const int ours[STANDARD_CHANNELS] = { STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO };
    struct strings words = { 0 }, variables = counters_environment(counters);
    struct reply reply = { 0 };
    pid_t child;

    strings_add_all(&words, command);
    VEC_PUSH(words, NULL);
    const struct launch launch = { words.items, .settings = (const char *const *)variables.items,
                                   .is_in_foreground = true };
    const char *failure = process_start(rt, &launch, ours, &child);

    if (failure)
        diag_fail(rt->diag, (struct place){ .file = words.items[0] }, "cannot be run: %s", failure);
    else
        process_wait(rt, child, &reply);
    if (reply.signal)
        diag_note(rt->diag, FAULT_CHILD, (struct place){ .file = words.items[0] },
                  "was ended by signal %d (%s)", reply.signal, strsignal(reply.signal));
    strings_free(&words);
    strings_free(&variables);
    return failure        ? STATUS_NOT_RUN
           : reply.signal ? STATUS_OF_SIGNALS + reply.signal
                          : reply.status;
}

/* The program without its directory, and its arguments. The caller frees it. */
static char *name_of(const struct strings *command)
{
    struct buffer name = { 0 };

    buffer_add(&name, path_base_name(span_of(command->items[0])));
    for (size_t i = 1; i < command->count; i++)
        buffer_format(&name, " %s", command->items[i]);
    return buffer_string(&name);
}

/* Two tests may be one command in two environments, so only a name that the user gave may replace a
 * file in a directory. Any other takes the scratch directory's random end. The caller frees it. */
static char *file_for(const struct job *job, const char *name, const char *scratch)
{
    const char *output = job->test_run.output;
    /* A wrapper's "-o traces" must not become one file that each test replaces. */
    bool is_new_directory =
        span_ends_with(span_of(output), SPAN("/")) ||
        (!job->capture.test_name && destination_of(output) == DESTINATION_FILE &&
         access(output, F_OK) != 0 && !strchr(path_base_name(span_of(output)).data, '.'));

    if (!is_directory(output) && !is_new_directory)
        return xstrdup(output);
    char *unique = xformat("%s%s", name, job->capture.test_name ? "" : strrchr(scratch, '-'));
    char *file = test_file_in(output, span_of(unique));

    free(unique);
    return file;
}

static int run_one_test(const struct runtime *rt, const struct job *job, const char *scratch)
{
    const struct strings *command = &job->test_run.command;
    char *name = job->capture.test_name ? xstrdup(job->capture.test_name) : name_of(command);
    char *directory = xformat("%s/counters", scratch), *file = file_for(job, name, scratch);
    const struct test_counters counters = { name, directory, file,
                                            .counts_whole_build = job->capture.all };
    int status = run_command(rt, command, directory);

    if (!diag_stopped(rt->diag) && !counters_capture(rt, job, &counters) && status == 0)
        status = EXIT_FAILURE;
    free(name);
    free(directory);
    free(file);
    return status;
}

int run_tests(const struct job *job)
{
    const struct runtime rt = job_runtime(job);
    const char *scratch = staging_scratch(rt.staging);
    int status = EXIT_FAILURE;

    if (scratch && job->test_run.by_ctest)
        status = run_ctest(&rt, job, scratch) ? EXIT_SUCCESS : EXIT_FAILURE;
    else if (scratch)
        status = run_one_test(&rt, job, scratch);
    progress_free(rt.progress);
    staging_free(rt.staging);
    return status;
}
