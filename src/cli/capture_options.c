/* capture_options.c - the options of `covfold capture`, and of --capture. */
#include "covfold/cli/commands.h"

static bool option_all(struct job *job, const char *value)
{
    (void)value;
    job->capture.all = true;
    job->capture.needs_counters = false;
    return true;
}

static bool option_test_name(struct job *job, const char *name)
{
    job->capture.test_name = name;
    return !strpbrk(name, "\r\n") || diag_fail(job->diag, NOWHERE, "--test-name must be one line");
}

const struct option_spec capture_input_table[] = {
    { "capture", 0, LIST(capture.directories, "DIR"),
      .help = "add the counters of the gcc, clang or cargo build in DIR" },
    { 0 },
};

const struct option_spec capture_option_table[] = {
    { "via-gcov", 0, FLAG(capture.via_gcov),
      .help = "have gcov or llvm-cov read the compiler's files" },
    { "gcov-tool", 0, LIST(capture.gcov_tool, "PROGRAM"), .is_no_key = true,
      .help = "run PROGRAM as gcov or llvm-cov; repeat to add arguments" },
    { "initial", 'i', FLAG(capture.initial), .help = "capture zero counts for all that was built" },
    { "all", 0, CALL(option_all, NULL), .help = "count every object, even if none has run" },
    { "no-all", 0, UNFLAG(capture.all), .help = "leave out the objects that never ran" },
    { "test-name", 't', CALL(option_test_name, "NAME"), .help = "record the counts under NAME" },
    { "base-directory", 'b', TEXT(capture.base_directory, "DIR"),
      .help = "resolve relative source paths from DIR" },
    { "build-directory", 0, LIST(capture.build_directories, "DIR"),
      .help = "look for .gcno files and programs in DIR too" },
    { "external", 0, UNFLAG(capture.no_external),
      .help = "keep the sources outside the project too" },
    { "no-external", 0, FLAG(capture.no_external), .help = "leave them out (the default)" },
    { "follow", 0, FLAG(capture.follow_links), .help = "follow links to directories" },
    { "no-recursion", 0, FLAG(capture.no_recursion), .help = "stay out of subdirectories" },
    { "no-compat-libtool", 0, FLAG(capture.no_libtool),
      .help = "treat .libs as any other directory" },
    { "no-branch-coverage", 0, FLAG(merge.drop[METRIC_BRANCHES]),
      .help = "leave out branches, which is faster" },
    { "no-markers", 0, FLAG(filters.no_markers), .help = "ignore LCOV_EXCL_LINE and its kin" },
    { "checksum", 0, FLAG(filters.checksums), .help = "record a checksum of each source line" },
    { 0 },
};
