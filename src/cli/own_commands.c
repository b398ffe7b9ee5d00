#include "own_commands.h"

#include "console.h"
#include "covfold/base/destination.h"
#include "covfold/base/files.h"

static bool option_dialect(struct job *job, const char *name)
{
    for (job->tracefile.dialect = DIALECT_COVFOLD; job->tracefile.dialect < DIALECTS;
         job->tracefile.dialect++)
        if (strcmp(name, dialect_name(job->tracefile.dialect)) == 0)
            return true;
    return diag_fail(job->diag, NOWHERE, "--dialect needs 1.16, 2.0, 2.5 or covfold, not '%s'",
                     name);
}

static bool option_rank_by(struct job *job, const char *value)
{
    job->function_list.by_risk = strcmp(value, "risk") == 0;
    return job->function_list.by_risk || strcmp(value, "calls") == 0 ||
           diag_fail(job->diag, NOWHERE, "--by takes calls or risk, not '%s'", value);
}

static bool option_filter_of(struct job *job, const char *runner)
{
    bool is_ctest = strcmp(runner, "ctest") == 0;

    job->tests.is_for_runner = true;
    job->outputs.count = 0;
    job_add_output(job, is_ctest ? &ctest_filter_output : &gtest_filter_output, "-");
    return is_ctest || strcmp(runner, "gtest") == 0 ||
           diag_fail(job->diag, NOWHERE, "--as takes ctest or gtest, not '%s'", runner);
}

static bool option_reports_file(struct job *job, const char *path)
{
    VEC_PUSH(job->operands, xformat("@%s", path));
    return true;
}

static bool option_zero_counters(struct job *job, const char *value)
{
    (void)value;
    job->task = TASK_ZERO_COUNTERS;
    return true;
}

static bool option_root_of(struct job *job, const char *value)
{
    const char *equals = strrchr(value, '=');

    if (!equals || equals == value || equals[1] == '\0')
        return diag_fail(job->diag, NOWHERE, "--root-of takes PATTERN=DIR, not '%s'", value);
    strings_add(&job->paths.root_of, value);
    return true;
}

static const struct option_spec shared_options[] = {
    { "jobs", 'j', NUMBER(threads),
      .help = "use N threads, or run N tests (default: every usable CPU)" },
    { "include", 0, LIST(paths.include, "PATTERN"), .help = "keep only the sources that match" },
    { "exclude", 0, LIST(paths.exclude, "PATTERN"), .help = "drop the sources that match" },
    { "substitute", 0, LIST(paths.substitutions, "s/OLD/NEW/"),
      .help = "rewrite source paths with a Perl pattern" },
    { "source-root", 0, LIST(sources.roots, "DIR"),
      .help = "look for relative sources in DIR; the first is the top" },
    { "root-of", 0, CALL(option_root_of, "PATTERN=DIR"), .adds_up = true,
      .help = "the relative paths of the inputs that match start in DIR" },
    { "paths-from-top", 0, FLAG(paths.from_top), .help = "name every source from the top" },
    { "paths-as-written", 0, FLAG(paths.as_written), EXCLUDES("--paths-from-top or --root-of"),
      .help = "look no path up: equal paths are one file" },
    { "confine-sources", 0, FLAG(sources.confine),
      .help = "read no source outside the source roots" },
    { "forget-test-names", 0, FLAG(merge.forget_test_names), .help = "merge all tests into one" },
    { "ignore-errors", 0, CALL(option_ignore_errors, "CLASSES"), .adds_up = true,
      .help = "turn these errors into warnings" },
    { "strict", 0, FLAG(policy.strict), .help = "make warnings fatal" },
    { "config-file", 0, CALL(option_config_file, "FILE"), .is_no_key = true,
      .help = "apply an lcovrc file" },
    { "no-project-file", 0, FLAG(skips_project_file), .is_no_key = true,
      .help = "do not read covfold.cfg" },
    { "quiet", 'q', FLAG(quiet), .help = "print no progress and no totals" },
    { 0 },
};

const struct option_spec input_option_table[] = {
    { "input", 0, LIST(operands, "INPUT"), .help = "the same as an operand, for covfold.cfg" },
    { 0 },
};

static const struct option_spec gate_options[] = {
    { "fail-under-lines", 0, GATE(METRIC_LINES, GATE_TOGETHER),
      .help = "fail if under N% of the lines are covered" },
    { "fail-under-functions", 0, GATE(METRIC_FUNCTIONS, GATE_TOGETHER),
      .help = "the same for functions" },
    { "fail-under-branches", 0, GATE(METRIC_BRANCHES, GATE_TOGETHER),
      .help = "the same for branches" },
    { "fail-under-conditions", 0, GATE(METRIC_CONDITIONS, GATE_TOGETHER),
      .help = "the same for MC/DC conditions" },
    { "fail-under-regions", 0, GATE(METRIC_REGIONS, GATE_TOGETHER),
      .help = "the same for regions, or Go's and Istanbul's statements" },
    { "fail-under-each-file", 0, GATE(METRIC_LINES, GATE_EACH_FILE),
      .help = "fail if under N% of any one file's lines are covered" },
    { "max-missed-lines", 0, GATE(METRIC_LINES, GATE_MISSED),
      .help = "fail if more than N lines are missed" },
    { 0 },
};

static const struct option_spec gap_options[] = {
    { "carry-forward", 0, LIST(carry_forward, "INPUT"),
      .help = "take unchanged files that no input measures from INPUT" },
    { "sources", 0, LIST(unloaded, "FILES"),
      .help = "count the files that match this pattern as missed, if unmeasured" },
    { 0 },
};

static const struct option_spec merge_options[] = {
    { "output", 'o', OUTPUT(lcov_output, "FILE"),
      .help = "write to FILE[.gz], not to standard output" },
    { 0 },
};

static const struct option_spec tracefile_options[] = {
    { "dialect", 0, CALL(option_dialect, "1.16|2.0|2.5|covfold"),
      .help = "write what that lcov reads, or a .covfold file" },
    { 0 },
};

static const struct option_spec zeroing_options[] = {
    { "zero-counters", 'z', CALL(option_zero_counters, NULL), .is_no_key = true,
      .help = "delete the .gcda and .profraw files instead" },
    { 0 },
};

static const struct option_spec summary_options[] = {
    { "json", 0, OUTPUT(json_output, NULL), .help = "print JSON" },
    { 0 },
};

static const struct option_spec functions_options[] = {
    { "by", 0, CALL(option_rank_by, "calls|risk"), .help = "rank by calls, or by CRAP score" },
    { "top", 0, COUNT(function_list.top), .help = "list only the first N" },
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

static const struct option_spec tests_options[] = {
    { "changed-by", 0, TEXT(tests.changed_by, "DIFF"),
      .help = "print the tests that ran a function that DIFF touches" },
    { "since", 0, TEXT(tests.since, "REV"), EXCLUDES("--changed-by"),
      .help = "the same for what has changed since HEAD left REV" },
    { "minimal", 0, FLAG(tests.minimal),
      .help = "print a small set of tests that keeps all the coverage" },
    { "json", 0, OUTPUT(test_json_output, NULL), .help = "print JSON" },
    { "as", 0, CALL(option_filter_of, "ctest|gtest"), EXCLUDES("--json"),
      .help = "print the tests as that runner's filter" },
    { 0 },
};

static const struct option_spec run_options[] = {
    { "output", 'o', TEXT(test_run.output, "PATH"),
      .help = "write the counts to this file, or into this directory" },
    { "ctest", 0, FLAG(test_run.by_ctest), EXCLUDES("--test-name"),
      .help = "run each of CTest's tests; COMMAND is then its options" },
    { 0 },
};

static const struct option_spec bazel_options[] = {
    { "reports_file", 0, CALL(option_reports_file, "LIST"), .is_no_key = true,
      .help = "merge the files LIST names" },
    { "output_file", 0, OUTPUT(lcov_output, "FILE"), .help = "write the result to FILE" },
    { 0 },
};

const struct option_spec *command_option(const struct command *command, struct span name,
                                         char letter)
{
    for (const struct option_group *group = command->groups; group->heading; group++)
        for (const struct option_spec *option = group->options; option->name; option++)
            if (letter ? option->letter == letter : span_equal(name, span_of(option->name)))
                return option;
    return NULL;
}

static bool is_dash(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static bool has_dash(const struct strings *operands)
{
    for (size_t i = 0; i < operands->count; i++)
        if (is_dash(operands->items[i]))
            return true;
    return false;
}

bool options_agree(const struct job *job)
{
    const struct comparison_options *options = &job->comparison;
    const struct output *xml = job_output(job, &cobertura_output);
    enum dialect dialect = job->tracefile.dialect;

    if (dialect_is_of_lcov(dialect) && job_dialect(job) == DIALECT_COVFOLD)
        return diag_fail(job->diag, NOWHERE, "--dialect %s does not go with a .covfold file",
                         dialect_name(dialect));
    if (has_dash(&job->operands) + has_dash(&options->baselines) + is_dash(options->diff) > 1)
        return diag_fail(job->diag, NOWHERE,
                         "only one of the inputs, --baseline and --diff can be standard input");
    if (xml && job->cobertura.max_size > 0 &&
        destination_of(xml->path) == DESTINATION_STANDARD_OUTPUT)
        return diag_fail(job->diag, NOWHERE, "--cobertura-max-size needs a file name, not '%s'",
                         xml->path);
    return true;
}

static bool complete_report(struct job *job)
{
    job->narrator.finished = print_totals;
    return true;
}

static bool complete_summary(struct job *job)
{
    if (!job_output(job, &json_output))
        job_default_output(job, &file_table_output, "-");
    return true;
}

static bool complete_tests(struct job *job)
{
    bool chooses = choice_is_by_change(&job->tests) || job->tests.minimal;

    if (job->merge.forget_test_names)
        return diag_fail(job->diag, NOWHERE, "--forget-test-names would leave no tests to list");
    if (job->outputs.count == 0)
        job_add_output(job, chooses ? &test_names_output : &test_table_output, "-");
    return true;
}

static bool complete_capture(struct job *job)
{
    strings_move(&job->capture.directories, &job->operands);
    return job_captures(job) ||
           diag_fail(job->diag, NOWHERE, "no input: name the directory of a --coverage build");
}

static bool complete_run(struct job *job)
{
    const struct test_run_options *run = &job->test_run;

    if (!job_captures(job) || !run->output || !*run->output)
        return diag_fail(job->diag, NOWHERE, "both --capture DIR and --output are needed");
    if (job->capture.initial)
        return diag_fail(job->diag, NOWHERE, "--initial would ignore the counters of the run");
    if (run->by_ctest && destination_of(run->output) != DESTINATION_FILE &&
        !is_directory(run->output))
        return diag_fail(job->diag, NOWHERE, "--ctest needs a directory for its files, not '%s'",
                         run->output);
    return run->by_ctest || run->command.count > 0 ||
           diag_fail(job->diag, NOWHERE, "no test: end with -- COMMAND, or give --ctest");
}

static bool complete_bazel_merger(struct job *job)
{
    /* Bazel lists an empty file for each test that measured nothing. */
    job->policy.ignored[FAULT_EMPTY] += IGNORE_TO_SILENCE;
    return (job->operands.count > 0 && job->outputs.count > 0) ||
           diag_fail(job->diag, NOWHERE, "both --reports_file and --output_file are needed");
}

/* clang-format off */
#define GROUP(title, table) { .heading = (title), .options = (table) }
#define GATES GROUP("Gates", gate_options)
#define INPUTS GROUP("Inputs", input_option_table)
#define BUILDS GROUP("Capture", capture_input_table), { "", capture_option_table, NEEDS("--capture") }
#define GAPS GROUP("Unmeasured files", gap_options)
/* A project's gates, and the files that it expects, are not for one shard of its tests. */
#define FOR_A_PART .takes_no_keys = true
#define CHANGES GROUP("Changes", comparison_option_table), GROUP("People and time", team_option_table)
#define COMMON GROUP("Filters", filter_option_table), GROUP("Shared options", shared_options)

const struct command own_commands[] = {
    { "merge", "INPUT...", "merge into one tracefile",
      { GROUP("Output", merge_options), GROUP("", tracefile_options), INPUTS, BUILDS,
        { "Unmeasured files", gap_options, FOR_A_PART }, { "Gates", gate_options, FOR_A_PART }, COMMON },
      .output = &lcov_output },
    { "report", "INPUT...", "write a site, Cobertura XML and other reports in one pass",
      { GROUP("Outputs", output_option_table),
        { "Site", site_option_table, IDLE_WITHOUT("--html") },
        { "Cobertura", cobertura_option_table, NEEDS("--cobertura") },
        { "Tracefile", tracefile_options, IDLE_WITHOUT("--lcov") },
        { "JSON", listing_option_table, IDLE_WITHOUT("--json") },
        INPUTS, BUILDS, GAPS, CHANGES, GATES, COMMON },
      .complete = complete_report },
    { "summary", "INPUT...", "print a table of files and the totals",
      { GROUP("Output", summary_options), GROUP("", listing_option_table),
        INPUTS, BUILDS, GAPS, CHANGES, GATES, COMMON },
      .complete = complete_summary },
    { "functions", "INPUT...", "rank functions by their calls or their risk",
      { GROUP("Listing", functions_options), INPUTS, BUILDS, GAPS, GATES, COMMON },
      .output = &function_list_output },
    { "tests", "INPUT...", "list the tests, or choose those to run",
      { GROUP("Listing", tests_options), INPUTS, COMMON },
      .complete = complete_tests, .skipped_keys = " forget-test-names " },
    { "capture", "DIR...", "read the counters of a gcc, clang or cargo build",
      { { "Output", merge_options, IDLE_WITH("--zero-counters") },
        { "", tracefile_options, IDLE_WITH("--zero-counters") },
        GROUP("Capture", capture_input_table), GROUP("", capture_option_table), GROUP("", zeroing_options),
        { "Unmeasured files", gap_options, IDLE_WITH("--zero-counters"), FOR_A_PART },
        { "Gates", gate_options, IDLE_WITH("--zero-counters"), FOR_A_PART }, COMMON },
      .complete = complete_capture, .output = &lcov_output },
    { "run", "[--] COMMAND...", "run tests, and capture the counts of each",
      { GROUP("Tests", run_options), GROUP("Capture", capture_input_table), GROUP("", capture_option_table),
        COMMON },
      .complete = complete_run, .runs_operands = true,
      .skipped_keys = " forget-test-names test-name initial " },
    { "bazel-merger", "", "merge as Bazel's --coverage_report_generator",
      { GROUP("Bazel's protocol", bazel_options), COMMON },
      .complete = complete_bazel_merger },
    { 0 },
};
/* clang-format on */
