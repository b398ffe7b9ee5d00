#include "own_commands.h"

static bool option_dialect(struct job *job, const char *name)
{
    for (job->tracefile.dialect = DIALECT_1_16; job->tracefile.dialect <= DIALECT_2_5;
         job->tracefile.dialect++)
        if (strcmp(name, dialect_name(job->tracefile.dialect)) == 0)
            return true;
    return diag_fail(job->diag, NOWHERE, "--dialect needs 1.16, 2.0 or 2.5, not '%s'", name);
}

static bool option_reports_file(struct job *job, const char *path)
{
    VEC_PUSH(job->operands, xformat("@%s", path));
    return true;
}

static const struct option_spec shared_options[] = {
    { "jobs", 'j', NUMBER(threads), .help = "use N threads (default: every usable CPU)" },
    { "include", 0, LIST(selection.include, "PATTERN"),
      .help = "keep only the sources that match" },
    { "exclude", 0, LIST(selection.exclude, "PATTERN"), .help = "drop the sources that match" },
    { "substitute", 0, LIST(selection.substitutions, "s/OLD/NEW/"),
      .help = "rewrite source paths with a Perl pattern" },
    { "source-root", 0, LIST(sources.roots, "DIR"), .help = "look for relative sources in DIR" },
    { "confine-sources", 0, FLAG(sources.confine),
      .help = "read no source outside the source roots" },
    { "forget-test-names", 0, FLAG(intake.forget_test_names), .help = "merge all tests into one" },
    { "ignore-errors", 0, CALL(option_ignore_errors, "CLASSES"),
      .help = "turn these errors into warnings" },
    { "strict", 0, FLAG(policy.strict), .help = "make warnings fatal" },
    { "config-file", 0, CALL(option_config_file, "FILE"), .help = "apply an lcovrc file" },
    { "quiet", 'q', FLAG(quiet), .help = "print no progress and no totals" },
    { 0 },
};

#define DIALECT_OPTION                                                                             \
    {                                                                                              \
        "dialect", 0, CALL(option_dialect, "1.16|2.0|2.5"), .help = "write what that lcov reads"   \
    }

static const struct option_spec merge_options[] = {
    { "output", 'o', TEXT(tracefile.path, "FILE"),
      .help = "write to FILE[.gz], not to standard output" },
    DIALECT_OPTION,
    { 0 },
};

static const struct option_spec report_tracefile_options[] = {
    { "lcov", 0, TEXT(tracefile.path, "FILE"), .help = "write the merged tracefile" },
    DIALECT_OPTION,
    { 0 },
};

static const struct option_spec summary_options[] = {
    { "json", 0, FLAG(print_json), .help = "print JSON" },
    { 0 },
};

static const struct option_spec functions_options[] = {
    { "top", 0, COUNT(function_list.top), .help = "list only the N most called" },
    { "match", 0, TEXT(function_list.match, "TEXT"),
      .help = "only names with TEXT, mangled or demangled" },
    { "min-calls", 0, COUNT(function_list.min_calls), .help = "only those called N times or more" },
    { "max-calls", 0, COUNT(function_list.max_calls),
      .help = "only those called N times or fewer" },
    { "uncalled", 0, FLAG(function_list.uncalled), .help = "only those never called" },
    { "instances", 0, FLAG(function_list.instances),
      .help = "give each template instance and clone a row" },
    { "json", 0, FLAG(function_list.json), .help = "print JSON, an entry for each instance" },
    { 0 },
};

static const struct option_spec bazel_options[] = {
    { "reports_file", 0, CALL(option_reports_file, "LIST"), .help = "merge the files LIST names" },
    { "output_file", 0, TEXT(tracefile.path, "FILE"), .help = "write the result to FILE" },
    { 0 },
};

static bool has_inputs(const struct job *job)
{
    return job->operands.count > 0 ||
           diag_fail(
               job->diag, NOWHERE,
               "no input: name tracefiles, directories of them, @LIST, or - for standard input");
}

static bool complete_merge(struct job *job)
{
    if (!job->tracefile.path)
        job->tracefile.path = "-";
    return has_inputs(job);
}

static bool complete_report(struct job *job)
{
    job->narrator.finished = print_totals;
    return has_inputs(job);
}

static bool complete_summary(struct job *job)
{
    job->narrator.finished = print_summary;
    return has_inputs(job);
}

static void print_functions(const struct run *run)
{
    coverage_demangle(run->coverage, &run->rt);
    function_list_print(&run->rt, &run->job->function_list, run->coverage);
}

static bool complete_functions(struct job *job)
{
    job->narrator.finished = print_functions;
    return has_inputs(job);
}

static bool complete_capture(struct job *job)
{
    if (job->operands.count == 0)
        return diag_fail(job->diag, NOWHERE, "no input: name the directory of a --coverage build");
    for (size_t i = 0; i < job->operands.count; i++)
        strings_add(&job->capture.directories, job->operands.items[i]);
    strings_free(&job->operands);
    job->tracefile.of_capture = true;
    if (!job->tracefile.path)
        job->tracefile.path = "-";
    return true;
}

static bool complete_bazel_merger(struct job *job)
{
    /* Bazel lists an empty file for each test that measured nothing. */
    job->policy.ignored[FAULT_EMPTY] += SEVERITY_ERROR;
    return (job->operands.count > 0 && job->tracefile.path) ||
           diag_fail(job->diag, NOWHERE, "both --reports_file and --output_file are needed");
}

/* clang-format off */
#define THRESHOLDS { "Thresholds", gate_option_table }
#define CHANGES { "Changes", comparison_option_table }
#define COMMON { "Filters", filter_option_table }, { "Shared options", shared_options }

const struct command own_commands[] = {
    { "merge", "INPUT...", "merge into one tracefile",
      { { "Output", merge_options }, THRESHOLDS, COMMON },
      complete_merge },
    { "report", "INPUT...", "write a site, Cobertura XML and other reports in one pass",
      { { "Site", site_option_table }, { "Reports", report_option_table },
        { "Tracefile", report_tracefile_options }, CHANGES, THRESHOLDS, COMMON },
      complete_report },
    { "summary", "INPUT...", "print a table of files and the totals",
      { { "Output", summary_options }, CHANGES, THRESHOLDS, COMMON },
      complete_summary },
    { "functions", "INPUT...", "rank functions by their calls",
      { { "Listing", functions_options }, THRESHOLDS, COMMON },
      complete_functions },
    { "capture", "DIR...", "read the counters of a gcc or clang --coverage build",
      { { "Output", merge_options }, { "Capture", capture_option_table }, THRESHOLDS, COMMON },
      complete_capture },
    { "bazel-merger", "", "merge as Bazel's --coverage_report_generator",
      { { "Bazel's protocol", bazel_options }, COMMON },
      complete_bazel_merger },
    { 0 },
};
/* clang-format on */
