/* team_options.c - the options about people and time, and the order of a summary's files. */
#include "covfold/base/text.h"
#include "covfold/cli/commands.h"

static bool option_owners_rules(struct job *job, const char *value)
{
    bool is_gitlab = strcmp(value, "gitlab") == 0;

    job->owners.rules = is_gitlab ? RULES_GITLAB : RULES_GITHUB;
    return is_gitlab || strcmp(value, "github") == 0 ||
           diag_fail(job->diag, NOWHERE, "--owners-rules takes github or gitlab, not '%s'", value);
}

/* As the history will have it, so that it is found there again. */
static bool option_build_label(struct job *job, const char *value)
{
    struct buffer label = { 0 };

    text_append(&label, span_of(value), NULL);
    job->build_label = arena_copy(&job->arena, buffer_span(&label));
    buffer_free(&label);
    return true;
}

const struct option_spec team_option_table[] = {
    { "history", 0, OUTPUT(history_output, "FILE"),
      .help = "add this build to FILE, and show the trend" },
    { "history-read-only", 0, FLAG(summary.keeps_history), NEEDS("--history"),
      .help = "compare with it, but add nothing" },
    { "build-label", 0, CALL(option_build_label, "TEXT"), NEEDS("--history"),
      .help = "name this build, in place of any of that name" },
    { "owners", 0, TEXT(owners.path, "FILE"),
      .help = "give coverage by the teams of a CODEOWNERS file" },
    { "owners-rules", 0, CALL(option_owners_rules, "github|gitlab"), NEEDS("--owners"),
      .help = "whose rules it follows" },
    { "blame", 0, FLAG(blame.asks_git), .help = "give coverage by author and by age, from git" },
    { 0 },
};

static bool option_sort(struct job *job, const char *value)
{
    for (enum metric metric = 0; metric < METRICS; metric++)
        if (strcmp(value, metric_name(metric)) == 0) {
            job->summary.order = SORT_BY_RATE + metric;
            return true;
        }
    job->summary.order = strcmp(value, "missed") == 0 ? SORT_BY_MISSED : SORT_BY_NAME;
    return job->summary.order == SORT_BY_MISSED || strcmp(value, "name") == 0 ||
           diag_fail(job->diag, NOWHERE,
                     "--sort takes name, missed, lines, functions, branches, conditions or "
                     "regions, not '%s'",
                     value);
}

const struct option_spec listing_option_table[] = {
    { "sort", 0, CALL(option_sort, "KEY"),
      .help = "list files by name, missed, or the rate of lines, functions..." },
    { "show-missed", 0, FLAG(summary.shows_missed),
      .help = "list the missed lines, and what the others lack" },
    { 0 },
};
