/* geninfo.c - the stand-in for geninfo. */
#include <unistd.h>

#include "console.h"
#include "covfold/base/files.h"
#include "drop_in.h"
#include "settings.h"

static void say_capturing(const struct run *run)
{
    const struct strings *directories = &run->job->capture.directories;

    for (size_t i = 0; i < directories->count; i++)
        say(run->job, "Capturing coverage data from %s", directories->items[i]);
}

static void say_captured(const struct run *run)
{
    say(run->job, "Finished .info-file creation");
    if (!speaks_1_16(run->job))
        say_summary(run);
    say_message_summary(run);
}

struct narrator capture_narrator(void)
{
    return (struct narrator){ .found = say_capturing, .finished = say_captured };
}

static bool is_data_file(const void *context, struct span base_name)
{
    const struct capture_options *capture = context;

    if (span_ends_with(base_name, SPAN(".gcno")))
        return capture->initial || capture->all;
    return span_ends_with(base_name, SPAN(".gcda")) && !capture->initial;
}

static bool find_data_files(struct job *job, struct strings *found)
{
    const struct capture_options *capture = &job->capture;
    const struct search search = { is_data_file, capture, capture->no_recursion,
                                   capture->follow_links };

    for (size_t i = 0; i < capture->directories.count; i++) {
        const char *operand = capture->directories.items[i];

        if (!is_directory(operand))
            strings_add(found, operand);
        else if (!find_files(job->diag, operand, &search, found))
            return false;
    }
    return true;
}

/* Whether `path` is the .gcno of an object that has a .gcda too. */
static bool has_counters(const char *path)
{
    if (!span_ends_with(span_of(path), SPAN(".gcno")))
        return false;

    char *counters = xformat("%.*s.gcda", (int)(strlen(path) - strlen(".gcno")), path);
    bool exists = access(counters, F_OK) == 0;

    free(counters);
    return exists;
}

static bool capture_beside(struct job *job, const char *path)
{
    char *output = xformat("%s.info", path);

    say(job, "Processing %s", path);
    strings_add(&job->capture.directories, path);
    job->tracefile.path = output;

    bool carry_on = job_run(job, NULL) || !diag_stopped(job->diag);

    job->tracefile.path = NULL;
    strings_free(&job->capture.directories);
    free(output);
    return carry_on;
}

/* Without -o, geninfo writes x.gcda.info beside each x.gcda. Each of those is a job. */
static enum request capture_each(struct job *job, const struct strings *files)
{
    /* One object rarely has a match for every pattern, and may have no wanted source at all. */
    job->policy.ignored[FAULT_UNUSED] = job->policy.ignored[FAULT_EMPTY] = 2;
    memset(job->gates.fail_under, 0, sizeof job->gates.fail_under);
    move_strings(&job->capture.internal_directories, &job->capture.directories);
    for (size_t i = 0; i < files->count; i++) {
        bool repeats = job->capture.all && !job->capture.initial && has_counters(files->items[i]);

        if (!repeats && !capture_beside(job, files->items[i]))
            return REQUEST_WRONG;
    }
    say(job, "Finished .info-file creation");
    return REQUEST_ANSWERED;
}

static enum request plan_without_output(struct job *job)
{
    struct strings files = { 0 };
    enum request request = REQUEST_WRONG;

    /* With no files, the job itself says what is missing. */
    if (find_data_files(job, &files))
        request = files.count > 0 ? capture_each(job, &files) : REQUEST_JOB;
    strings_free(&files);
    return request;
}

static enum request translate(struct invocation *invocation)
{
    struct job *job = invocation->job;

    if (!invocation_configure(invocation, READER_CAPTURES))
        return REQUEST_WRONG;
    if (job->operands.count == 0) {
        diag_fail(job->diag, NOWHERE, "no directory given; see geninfo --help");
        return REQUEST_WRONG;
    }
    expand_globs(&job->operands);
    move_strings(&job->capture.directories, &job->operands);
    if (!job->tracefile.path)
        return plan_without_output(job);
    if (speaks_1_16(job))
        memset(job->gates.fail_under, 0, sizeof job->gates.fail_under);
    job->narrator = capture_narrator();
    return REQUEST_JOB;
}

enum request geninfo_front_end(struct job *job, int argc, char **argv)
{
    return drop_in_run(&geninfo_syntax, translate, job, argc, argv);
}
