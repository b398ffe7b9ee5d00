/* geninfo.c - the stand-in for geninfo. */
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

static bool has_suffix(const void *suffix, struct span base_name)
{
    return span_ends_with(base_name, span_of(suffix));
}

static bool find_data_files(struct job *job, struct strings *found)
{
    const struct capture_options *capture = &job->capture;
    const char *suffix = capture->initial ? ".gcno" : ".gcda";
    const struct search search = { has_suffix, suffix, capture->no_recursion,
                                   capture->follow_links };

    for (size_t i = 0; i < capture->directories.count; i++) {
        const char *operand = capture->directories.items[i];

        if (!is_directory(operand))
            strings_add(found, operand);
        else if (!find_files(job->diag, operand, &search, found))
            return false;
    }
    return found->count > 0 ||
           diag_error(job->diag, FAULT_EMPTY, NOWHERE, "no %s files found in %s", suffix,
                      capture->directories.items[0]);
}

/* Without -o, geninfo writes x.gcda.info beside each x.gcda. Each of those is a job. */
static bool capture_each(struct job *job)
{
    struct strings files = { 0 };
    bool ok = find_data_files(job, &files);

    /* One object rarely has a match for every pattern, and may have no wanted source at all. */
    job->policy.ignored[FAULT_UNUSED] = job->policy.ignored[FAULT_EMPTY] = 2;
    memset(job->gates.fail_under, 0, sizeof job->gates.fail_under);
    for (size_t i = 0; ok && i < files.count; i++) {
        char *output = xformat("%s.info", files.items[i]);

        say(job, "Processing %s", files.items[i]);
        strings_free(&job->capture.directories);
        strings_add(&job->capture.directories, files.items[i]);
        job->tracefile.path = output;
        ok = job_run(job) || !diag_stopped(job->diag);
        job->tracefile.path = NULL;
        free(output);
    }
    if (ok)
        say(job, "Finished .info-file creation");
    strings_free(&files);
    return ok && !diag_failed(job->diag);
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
        return capture_each(job) ? REQUEST_ANSWERED : REQUEST_WRONG;
    if (speaks_1_16(job))
        memset(job->gates.fail_under, 0, sizeof job->gates.fail_under);
    job->narrator = capture_narrator();
    return REQUEST_JOB;
}

enum request geninfo_front_end(struct job *job, int argc, char **argv)
{
    return drop_in_run(&geninfo_syntax, translate, job, argc, argv);
}
