/* genhtml.c - the stand-in for genhtml. */
#include "console.h"
#include "covfold/base/path.h"
#include "drop_in.h"
#include "saved_inputs.h"
#include "settings.h"

static void say_reading(const struct run *run)
{
    if (!run->job->acts_as_1_16)
        say_inputs(run);
    else
        for (size_t i = 0; i < run->inputs.count; i++)
            say(run->job, "Reading data file %s", run->inputs.items[i]);
}

static void say_generating(const struct run *run)
{
    say(run->job, "Found %zu entries.", run->coverage->files.count);
    if (job_output(run->job, &html_output))
        say(run->job, "Generating output.");
}

static void print_overall_rates(const struct run *run)
{
    const struct job *job = run->job;
    struct buffer text = { 0 };

    if (job->quiet && job->acts_as_1_16)
        return;
    buffer_add_string(&text, "Overall coverage rate:\n");
    add_rate_rows(&text, run, job->site.precision, false);
    fputs(buffer_string(&text), stdout);
    buffer_free(&text);
    say_message_summary(run);
}

static bool choose_layout(struct invocation *invocation)
{
    bool flat = invocation_has(invocation, "flat");
    bool nested = invocation_has(invocation, "hierarchical");

    if (flat && nested)
        return diag_fail(invocation->job->diag, NOWHERE, "give --flat or --hierarchical, not both");
    if (flat || nested)
        invocation->job->site.layout = flat ? LAYOUT_FLAT : LAYOUT_TREE;
    return true;
}

static bool check_authors(const struct invocation *invocation)
{
    static const char *const views[] = { "show-owners", "show-noncode", "date-bins",
                                         "date-labels" };
    struct job *job = invocation->job;
    size_t bins = age_bin_of(&job->ages, UINT64_MAX) + 1;

    for (size_t i = 0; i < COUNT_OF(views) && !blame_is_wanted(&job->blame); i++)
        if (invocation_has(invocation, views[i]))
            diag_warn(job->diag, FAULT_USAGE, NOWHERE,
                      "--%s has no effect without --annotate-script", views[i]);
    if (job->ages.labels.count > 0 && job->ages.labels.count != bins)
        diag_error(job->diag, FAULT_USAGE, NOWHERE, "there are %zu date bins, but %zu date labels",
                   bins, job->ages.labels.count);
    return !diag_stopped(job->diag);
}

static const char *default_title(struct job *job)
{
    if (job->operands.count != 1)
        return "unnamed";
    return arena_copy(&job->arena, path_base_name(span_of(job->operands.items[0])));
}

static bool translate(struct invocation *invocation)
{
    struct job *job = invocation->job;

    job_default_output(job, &html_output, ".");
    job->site.title = NULL;
    job->site.layout = LAYOUT_TWO_LEVELS;
    job->site.genhtml_titles = true;
    job->site.authors = AUTHORS_NONE;
    job->site.authored_lines = AUTHORED_CODE;
    if (!invocation_configure(invocation, 0) || !choose_layout(invocation) ||
        !check_authors(invocation))
        return false;
    if (job->operands.count == 0)
        return diag_fail(job->diag, NOWHERE, "no tracefile given; see genhtml --help");
    if (!expand_tracefile_globs(job))
        return false;
    expand_globs(&job->comparison.baselines);
    if (!job->site.title)
        job->site.title = default_title(job);
    if (invocation_has(invocation, "save"))
        job_add_output(job, &saved_inputs_output, job_output(job, &html_output)->path);
    if (invocation_has(invocation, "no-html"))
        job_remove_output(job, &html_output);
    job->narrator = (struct narrator){ say_reading, say_generating, print_overall_rates };
    return true;
}

enum request genhtml_front_end(struct job *job, int argc, char **argv)
{
    return drop_in_run(&genhtml_syntax, translate, job, argc, argv);
}
