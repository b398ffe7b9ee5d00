/* lcov.c - the stand-in for lcov: picks the operation, and gives the operands their meaning. */
#include "console.h"
#include "contributions.h"
#include "covfold/base/files.h"
#include "drop_in.h"
#include "list.h"
#include "settings.h"

static void finish_with_summary(const struct run *run)
{
    say_summary(run);
    say_message_summary(run);
}

static void say_done(const struct run *run)
{
    say(run->job, "Done.");
    say_message_summary(run);
}

static void say_writing(const struct run *run)
{
    const char *path = job_output(run->job, &lcov_output)->path;

    if (strcmp(path, "-") != 0)
        say(run->job, "Writing data to %s", path);
}

static void say_refused(const struct run *run, const char *each, const char *all)
{
    struct strings refused = { 0 };

    project_list_excluded(run->project, &refused);
    for (size_t i = 0; i < refused.count; i++)
        say(run->job, "%s %s", each, refused.items[i]);
    if (all)
        say(run->job, "%s %zu files", all, refused.count);
    strings_free(&refused);
}

static void write_tracefile(struct job *job, struct narrator narrator)
{
    job_default_output(job, &lcov_output, "-");
    job->narrator = narrator;
}

/* Capturing and zeroing. */

static void say_zeroing(const struct run *run)
{
    const struct capture_options *capture = &run->job->capture;

    for (size_t i = 0; i < capture->directories.count; i++)
        say(run->job, "Deleting all .da files in %s%s", capture->directories.items[i],
            capture->no_recursion ? "" : " and subdirectories");
}

static bool take_kernel(struct invocation *invocation)
{
    struct job *job = invocation->job;
    const char *top = lcovrc_value(&invocation->rc, "lcov_gcov_dir", "/sys/kernel/debug/gcov");

    if (!is_directory(top))
        return diag_fail(
            job->diag, NOWHERE,
            "give the build's directory with --directory. A kernel's counters would be in %s, "
            "which cannot be read; they need CONFIG_GCOV_KERNEL, debugfs and root",
            top);
    if (job->task == TASK_ZERO_COUNTERS)
        strings_free(&job->capture.kernel_parts);
    capture_add_kernel(job->diag, top, &job->capture);
    return !diag_stopped(job->diag);
}

static bool take_directories(struct invocation *invocation)
{
    struct job *job = invocation->job;
    struct capture_options *capture = &job->capture;

    strings_move(&capture->directories, &job->operands);
    expand_globs(&capture->directories);
    if (capture->directories.count > 0 && (capture->package || capture->kernel_parts.count > 0))
        return diag_fail(job->diag, NOWHERE,
                         "--directory goes with neither --kernel-directory nor --from-package");
    return job_captures(job) || take_kernel(invocation);
}

static bool plan_zero(struct invocation *invocation)
{
    struct job *job = invocation->job;

    job->task = TASK_ZERO_COUNTERS;
    job_remove_output(job, &lcov_output);
    job->narrator = (struct narrator){ .found = say_zeroing, .finished = say_done };
    return take_directories(invocation);
}

static bool plan_capture(struct invocation *invocation)
{
    struct job *job = invocation->job;

    if (job->package && (job->capture.package || job_output(job, &lcov_output)))
        return diag_fail(job->diag, NOWHERE,
                         "--to-package goes with neither --from-package nor --output-file");
    if (job->package) {
        job->task = TASK_PACK;
        job->narrator.finished = say_done;
    } else {
        write_tracefile(job, capture_narrator());
    }
    return take_directories(invocation);
}

/* Merging. */

static void say_combining(const struct run *run)
{
    say(run->job, "Combining tracefiles.");
    if (!run->job->acts_as_1_16)
        say(run->job, ".. found %zu files to aggregate.", run->inputs.count);
    say_inputs(run);
}

static void say_merged(const struct run *run)
{
    if (!run->job->acts_as_1_16)
        say_refused(run, "Excluding", NULL);
    say_writing(run);
}

static void say_pruned(const struct run *run)
{
    say(run->job, "Pruned result: retained %zu of %zu files", run->useful_inputs,
        run->inputs.count);
    say_done(run);
}

static bool plan_add(struct invocation *invocation)
{
    struct job *job = invocation->job;
    bool prune = invocation_has(invocation, "prune-tests");
    bool map = invocation_has(invocation, "map-functions");

    write_tracefile(job, (struct narrator){ say_combining, say_merged, finish_with_summary });
    if (prune && map)
        return diag_fail(job->diag, NOWHERE, "give --prune-tests or --map-functions, not both");
    if (prune || map) {
        /* The list takes the place of the tracefile. */
        struct output *output = job_output(job, &lcov_output);

        output->format = prune ? &useful_inputs_output : &callers_output;
        job->narrator = (struct narrator){ say_combining, NULL, prune ? say_pruned : say_done };
        job->quiet |= strcmp(output->path, "-") == 0;
    }
    return true;
}

static void say_combining_sets(const struct run *run)
{
    say(run->job, "%s tracefiles.", run->job->intersect.count > 0 ? "Intersect" : "Subtract");
    say_inputs(run);
}

static bool plan_set_operation(struct invocation *invocation)
{
    struct job *job = invocation->job;

    expand_globs(&job->intersect);
    expand_globs(&job->subtract);
    write_tracefile(job, (struct narrator){ say_combining_sets, say_writing, finish_with_summary });
    return true;
}

/* Extracting and removing. */

static void say_removed(const struct run *run)
{
    if (run->job->acts_as_1_16)
        say_refused(run, "Removing", "Deleted");
    else
        say_refused(run, "Excluding", "Removed");
    say_writing(run);
}

static void say_extracted(const struct run *run)
{
    const struct coverage *coverage = run->coverage;

    if (!run->job->acts_as_1_16) {
        say_removed(run);
        return;
    }
    for (size_t i = 0; i < coverage->files.count; i++)
        say(run->job, "Extracting %s", coverage->files.items[i]->identity->spelling);
    say(run->job, "Extracted %zu files", coverage->files.count);
    say_writing(run);
}

static void take_patterns(struct invocation *invocation, const char *option,
                          struct strings *patterns, void (*loaded)(const struct run *run))
{
    struct job *job = invocation->job;

    strings_move(patterns, &job->operands);
    strings_add(&job->operands, command_line_value(&invocation->line, option));
    write_tracefile(job, (struct narrator){ job->acts_as_1_16 ? say_inputs : NULL, loaded,
                                            finish_with_summary });
}

static bool plan_extract(struct invocation *invocation)
{
    take_patterns(invocation, "extract", &invocation->job->paths.include, say_extracted);
    return true;
}

static bool plan_remove(struct invocation *invocation)
{
    take_patterns(invocation, "remove", &invocation->job->paths.exclude, say_removed);
    return true;
}

static bool plan_diff(struct invocation *invocation)
{
    struct job *job = invocation->job;

    if (job->operands.count != 1)
        return diag_fail(job->diag, NOWHERE, "--diff takes a tracefile and then a diff");
    job->conversion.diff = arena_copy(&job->arena, span_of(job->operands.items[0]));
    strings_free(&job->operands);
    strings_add(&job->operands, command_line_value(&invocation->line, "diff"));
    write_tracefile(job, (struct narrator){ say_inputs, say_writing, finish_with_summary });
    return true;
}

/* Listing and summarising. */

static bool read_number_key(struct invocation *invocation, const char *key, const char *otherwise,
                            unsigned *number)
{
    const char *value = lcovrc_value(&invocation->rc, key, otherwise);
    struct span rest = span_of(value);

    return (span_take_u32(&rest, number) && rest.size == 0) ||
           diag_fail(invocation->job->diag, NOWHERE, "%s must be a number, not '%s'", key, value);
}

static bool plan_list(struct invocation *invocation)
{
    struct job *job = invocation->job;
    struct list_options *options = &job->list;

    options->full_path = !invocation_has(invocation, "no-list-full-path") &&
                         (invocation_has(invocation, "list-full-path") ||
                          value_is_true(lcovrc_value(&invocation->rc, "lcov_list_full_path", "0")));
    job_remove_output(job, &lcov_output);
    job_add_output(job, &list_output, "-");
    job->narrator = (struct narrator){ say_inputs, NULL, say_message_summary };
    return read_number_key(invocation, "lcov_list_width", "80", &options->width) &&
           read_number_key(invocation, "lcov_list_truncate_max", "20", &options->truncate_max);
}

static bool plan_summary(struct invocation *invocation)
{
    job_remove_output(invocation->job, &lcov_output);
    invocation->job->narrator = (struct narrator){ say_inputs, NULL, finish_with_summary };
    return true;
}

static const struct operation {
    const char *option;
    bool (*plan)(struct invocation *invocation);
    unsigned reader; /* as for lcovrc_apply() */
    enum { NEVER_GATED, GATED_SINCE_2, ALWAYS_GATED } thresholds;
} operations[] = {
    { "zerocounters", plan_zero, READER_CAPTURES, NEVER_GATED },
    { "capture", plan_capture, READER_CAPTURES, GATED_SINCE_2 },
    { "add-tracefile", plan_add, 0, GATED_SINCE_2 },
    { "extract", plan_extract, 0, GATED_SINCE_2 },
    { "remove", plan_remove, 0, GATED_SINCE_2 },
    { "intersect", plan_set_operation, 0, GATED_SINCE_2 },
    { "subtract", plan_set_operation, 0, GATED_SINCE_2 },
    { "diff", plan_diff, 0, GATED_SINCE_2 },
    { "list", plan_list, 0, NEVER_GATED },
    { "summary", plan_summary, READER_SUMMARISES, ALWAYS_GATED },
};

/* Reports that there is none, or more than one, and returns NULL. */
static const struct operation *find_operation(const struct invocation *invocation)
{
    struct diag *diag = invocation->job->diag;
    const struct operation *found = NULL;

    for (const struct operation *next = operations; next < operations + COUNT_OF(operations);
         next++) {
        if (!invocation_has(invocation, next->option))
            continue;
        if (found) {
            diag_fail(diag, NOWHERE, "--%s and --%s are two operations; give one at a time",
                      found->option, next->option);
            return NULL;
        }
        found = next;
    }
    if (!found)
        diag_fail(
            diag, NOWHERE,
            "need one of -z, -c, -a, -e, -r, -l, --diff, --summary, --intersect or --subtract; see "
            "lcov --help");
    return found;
}

static bool plan(struct invocation *invocation, const struct operation *operation)
{
    struct job *job = invocation->job;

    if (operation->plan != plan_add &&
        (invocation_has(invocation, "prune-tests") || invocation_has(invocation, "map-functions")))
        return diag_fail(job->diag, NOWHERE, "--prune-tests and --map-functions need -a");
    if (operation->plan != plan_capture && (job->package || job->capture.package))
        return diag_fail(job->diag, NOWHERE, "--to-package and --from-package need -c");
    if (operation->thresholds < (job->acts_as_1_16 ? ALWAYS_GATED : GATED_SINCE_2))
        memset(job->gates.fail_under, 0, sizeof job->gates.fail_under);
    if (!operation->plan(invocation))
        return false;
    if (operation->reader & READER_CAPTURES)
        return true;
    strings_free(&job->capture.directories);
    if (job->operands.count == 0)
        return diag_fail(job->diag, NOWHERE, "--%s needs a tracefile to read", operation->option);
    return expand_tracefile_globs(job);
}

static bool translate(struct invocation *invocation)
{
    const struct operation *operation = find_operation(invocation);

    return operation && invocation_configure(invocation, operation->reader) &&
           plan(invocation, operation);
}

enum request lcov_front_end(struct job *job, int argc, char **argv)
{
    job->paths.as_lcov = true;
    return drop_in_run(&lcov_syntax, translate, job, argc, argv);
}
