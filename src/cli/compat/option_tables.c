/* option_tables.c - the union of the options of lcov 1.16, 2.0 and 2.5. */
#include "settings.h"

static bool set_threads(struct job *job, const char *count)
{
    static const struct option_spec threads = { "parallel", NUMBER(threads) };

    return option_apply(&threads, job, count && *count ? count : "0");
}

/* callbacks_configure() takes the words. */
static bool want_demangler(struct job *job, const char *word)
{
    (void)word;
    job->filters.demangle = true;
    return true;
}

static bool add_prefixes(struct job *job, const char *list)
{
    struct span rest = span_of(list);

    for (struct span prefix; span_take_field(&rest, ',', &prefix);)
        strings_add_span(&job->site.prefixes, prefix);
    return true;
}

/* clang-format off */
static const struct option_spec common[] = {
    { "include", 0, LIST(paths.include, "PATTERN"), .help = "keep only the files that match" },
    { "exclude", 0, LIST(paths.exclude, "PATTERN"), .help = "drop the files that match" },
    { "substitute", 0, LIST(paths.substitutions, "s/A/B/"), .help = "rewrite source paths" },
    { "filter", 0, CALL(option_filter, "KINDS"), .help = "drop records by what the source says" },
    { "omit-lines", 0, LIST(filters.omit_lines, "REGEX"), .help = "drop the lines whose text matches" },
    { "erase-functions", 0, LIST(filters.erase_functions, "REGEX"),
      .help = "drop the functions that match, with their lines" },
    { "demangle-cpp", 0, CALL(want_demangler, "[COMMAND]"), .help = "demangle function names" },
    { "function-coverage", 0, UNFLAG(merge.drop[METRIC_FUNCTIONS]),
      .help = "keep functions (the default)" },
    { "no-function-coverage", 0, FLAG(merge.drop[METRIC_FUNCTIONS]), .help = "drop functions" },
    { "branch-coverage", 0, UNFLAG(merge.drop[METRIC_BRANCHES]), .help = "keep branches" },
    { "no-branch-coverage", 0, FLAG(merge.drop[METRIC_BRANCHES]),
      .help = "drop branches (the default)" },
    { "mcdc-coverage", 0, UNFLAG(merge.drop[METRIC_CONDITIONS]), .help = "keep MC/DC conditions" },
    { "checksum", 0, FLAG(filters.checksums), .help = "record and compare line checksums" },
    { "no-checksum", 0, UNFLAG(filters.checksums), .help = "drop line checksums (the default)" },
    { "forget-test-names", 0, FLAG(merge.forget_test_names), .help = "fold all tests into one" },
    { "source-directory", 0, LIST(sources.roots, "DIR"), .help = "look for relative sources in DIR" },
    { "fail-under-lines", 0, PERCENT(gates.fail_under[METRIC_LINES]),
      .help = "fail if fewer lines are hit" },
    { "fail-under-branches", 0, PERCENT(gates.fail_under[METRIC_BRANCHES]),
      .help = "fail if fewer branches are taken" },
    { "criteria-script", 0, NOTED("SCRIPT"), .help = "fail unless SCRIPT accepts the coverage" },
    { "version-script", 0, NOTED("SCRIPT"), .help = "record and compare the sources' versions" },
    { "resolve-script", 0, NOTED("SCRIPT"), .help = "ask SCRIPT where a missing file is" },
    { "context-script", 0, NOTED("SCRIPT"), .help = "record what SCRIPT tells of the build" },
    { "profile", 0, NOTED("[FILE]"), .help = "write that context to FILE; there are no timings" },
    { "config-file", 0, NOTED("FILE"), .help = "read FILE in place of the usual lcovrc" },
    { "rc", 0, NOTED("KEY=VALUE"), .help = "override an lcovrc setting" },
    { "ignore-errors", 0, CALL(option_ignore_errors, "CLASSES"),
      .help = "make errors warnings; named twice, silence them" },
    { "keep-going", 0, FLAG(policy.keep_going), .help = "finish in spite of errors, then fail" },
    { "expect-message-count", 0, LIST(expected_messages, "CLASS:N"),
      .help = "fail unless there are so many messages" },
    { "msg-log", 0, NOTED("[FILE]"), .help = "also write warnings and errors to FILE" },
    { "toolname", 0, TEXT(policy.program, "NAME"), .help = "begin messages with NAME" },
    { "sort-input", 0, FLAG(sort_inputs), .help = "take the tracefiles in the order of their names" },
    { "tempdir", 0, TEXT(scratch_directory, "DIR"), .help = "put scratch files in DIR, not $TMPDIR" },
    { "parallel", 'j', CALL(set_threads, "[N]"), .help = "use N threads (default, or 0: all CPUs)" },
    { "quiet", 'q', NOTED(NULL), .help = "print no progress and no summary" },
    { "verbose", 'v', NOTED(NULL), .help = "cancel one --quiet" },
    { "help", 'h', NOTED(NULL), .help = "print this help" },
    { "version", 0, NOTED(NULL), .help = "print the lcov version that covfold stands in for" },
    { 0 },
};

static const struct option_spec common_idle[] = {
    { "memory", 0, NOTED("MB"), .help = "memory follows the size of the result" },
    { "preserve", 0, NOTED(NULL), .help = "no scratch files are kept" },
    { "debug", 0, NOTED(NULL), .help = "there is no debugging output" },
    { "history-script", 0, NOTED("SCRIPT"), .help = "it only tunes lcov's scheduling" },
    { 0 },
};

static const struct option_spec common_refused[] = {
    { "unreachable-script", 0, NOTED("SCRIPT"), .help = "it must be a Perl module; see the LCOV_EXCL_BR markers" },
    { 0 },
};

static const struct option_spec capture[] = {
    { "initial", 'i', FLAG(capture.initial), .help = "capture zero counts from the .gcno files" },
    { "all", 0, FLAG(capture.all), .help = "also capture the objects that never ran" },
    { "test-name", 't', TEXT(capture.test_name, "NAME"), .help = "name the captured test" },
    { "base-directory", 'b', TEXT(capture.base_directory, "DIR"),
      .help = "resolve relative source paths from DIR" },
    { "build-directory", 0, LIST(capture.build_directories, "DIR"),
      .help = "also look for .gcno files in DIR" },
    { "gcov-tool", 0, LIST(capture.gcov_tool, "TOOL"), .help = "use TOOL as gcov; repeat to add arguments" },
    { "via-gcov", 0, FLAG(capture.via_gcov), .help = "have gcov read the compiler's files" },
    { "no-external", 0, FLAG(capture.no_external),
      .help = "capture only sources below the given directories" },
    { "follow", 'f', FLAG(capture.follow_links), .help = "follow links to directories" },
    { "no-recursion", 0, FLAG(capture.no_recursion), .help = "stay out of subdirectories" },
    { "no-markers", 0, FLAG(filters.no_markers), .help = "ignore LCOV_EXCL markers" },
    { "compat-libtool", 0, UNFLAG(capture.no_libtool), .help = "allow for .libs (the default)" },
    { "no-compat-libtool", 0, FLAG(capture.no_libtool), .help = "treat .libs as any directory" },
    { "compat", 0, CALL(set_compat_modes, "MODES"), .help = "libtool=on or libtool=off" },
    { "comment", 0, LIST(tracefile.comments, "TEXT"), .help = "begin the tracefile with a comment" },
    { 0 },
};

static const struct option_spec capture_idle[] = {
    { "large-file", 0, NOTED("REGEX"), .help = "it only tunes lcov's scheduling" },
    { 0 },
};

static const struct option_spec capture_refused[] = {
    { "derive-func-data", 0, NOTED(NULL), .help = "function counts come from gcov, never from lines" },
    { 0 },
};

static const struct option_spec lcov[] = {
    { "capture", 'c', NOTED(NULL), .help = "read the counters of a build" },
    { "zerocounters", 'z', NOTED(NULL), .help = "delete the counters of a build" },
    { "add-tracefile", 'a', LIST(operands, "[FILE]"), .help = "merge tracefiles; FILE may be a glob" },
    { "extract", 'e', NOTED("FILE"), .help = "keep the sources of FILE that match an operand" },
    { "remove", 'r', NOTED("FILE"), .help = "drop the sources of FILE that match an operand" },
    { "list", 'l', LIST(operands, "[FILE]"), .help = "print a table of the sources" },
    { "summary", 0, LIST(operands, "[FILE]"), .help = "print the totals" },
    { "intersect", 0, LIST(intersect, "FILE"), .help = "keep the operands' records that FILE has too" },
    { "subtract", 0, LIST(subtract, "FILE"), .help = "keep the operands' records that FILE lacks" },
    { "prune-tests", 0, NOTED(NULL), .help = "with -a, list the tracefiles that add coverage" },
    { "map-functions", 0, NOTED(NULL), .help = "with -a, list the tracefiles that call each function" },
    { "output-file", 'o', OUTPUT(lcov_output, "FILE"), .help = "write to FILE, not standard output" },
    { "list-full-path", 0, NOTED(NULL), .help = "list whole paths" },
    { "no-list-full-path", 0, NOTED(NULL), .help = "list paths by directory (the default)" },
    { "directory", 'd', LIST(capture.directories, "[DIR]"), .help = "find counters below DIR" },
    { "di", 0, LIST(capture.directories, "[DIR]"), .help = "the same as --directory" },
    { "external", 0, UNFLAG(capture.no_external), .help = "capture every source (the default)" },
    { "kernel-directory", 'k', LIST(capture.kernel_parts, "DIR"), .help = "capture only this part of the kernel" },
    { "to-package", 0, TEXT(package, "FILE"), .help = "pack the counters, to capture them elsewhere" },
    { "from-package", 0, TEXT(capture.package, "FILE"), .help = "capture the counters of such a package" },
    { "diff", 0, NOTED("FILE"), .help = "move FILE's data to the lines after the operand, a diff" },
    { "convert-filenames", 0, FLAG(conversion.renames), .help = "with --diff, also rename files as it does" },
    { "strip", 0, NUMBER(conversion.strip), .help = "with --diff, pass over up to N directories of its paths" },
    { "path", 0, TEXT(conversion.directory, "DIR"), .help = "with --diff, its paths start in DIR" },
    { 0 },
};

static const struct option_spec geninfo[] = {
    { "output-filename", 'o', OUTPUT(lcov_output, "FILE"),
      .help = "write one FILE, not one beside each counter file" },
    { "external", 'e', UNFLAG(capture.no_external), .help = "capture every source (the default)" },
    { 0 },
};

static const struct option_spec geninfo_idle[] = {
    { "call-from-lcov", 0, NOTED(NULL), .help = "lcov does not start geninfo" },
    { 0 },
};

static const struct option_spec genhtml[] = {
    { "output-directory", 'o', OUTPUT(html_output, "DIR"), .help = "write the site to DIR" },
    { "title", 't', TEXT(site.title, "TEXT"), .help = "name the report" },
    { "prefix", 'p', CALL(add_prefixes, "DIRS"), .help = "remove these from the start of paths" },
    { "no-prefix", 0, FLAG(site.no_prefix), .help = "show whole paths" },
    { "hierarchical", 0, NOTED(NULL), .help = "nest the directory pages" },
    { "flat", 0, NOTED(NULL), .help = "list every file on the top page" },
    { "show-details", 's', FLAG(site.show_tests), .help = "show which tests hit what" },
    { "description-file", 'd', TEXT(site.description_file, "FILE"),
      .help = "describe the tests, as gendesc writes it" },
    { "keep-descriptions", 'k', FLAG(site.keep_descriptions), .help = "also describe absent tests" },
    { "legend", 0, FLAG(site.legend), .help = "explain the colours" },
    { "sort-tables", 0, UNFLAG(site.no_sort), .help = "write sorted copies of tables (the default)" },
    { "sort", 0, UNFLAG(site.no_sort), .help = "the same as --sort-tables" },
    { "no-sort", 0, FLAG(site.no_sort), .help = "write no sorted copies" },
    { "no-sourceview", 0, FLAG(site.no_source), .help = "write no source pages" },
    { "no-html", 0, NOTED(NULL), .help = "only print the rates and apply the gates" },
    { "save", 0, NOTED(NULL), .help = "copy the tracefiles and the diff into the site" },
    { "num-spaces", 0, NUMBER(site.tab_size), .help = "set tab stops N apart" },
    { "precision", 0, CALL(set_precision, "N"), .help = "show rates with 1 to 4 decimals" },
    { "missed", 0, FLAG(site.show_missed), .help = "count what was missed, not what was hit" },
    { "show-proportion", 0, FLAG(site.show_proportion), .help = "show each function's line rate" },
    { "suppress-aliases", 0, FLAG(site.hide_instances), .help = "do not list template instances" },
    { "dark-mode", 0, FLAG(site.dark), .help = "use the dark theme" },
    { "css-file", 'c', TEXT(site.css_file, "FILE"), .help = "add a style sheet" },
    { "header-title", 0, TEXT(site.header_html, "HTML"), .help = "put HTML at the top of each page" },
    { "footer", 0, TEXT(site.footer_html, "HTML"), .help = "put HTML at the foot of each page" },
    { "html-prolog", 0, TEXT(site.prolog_file, "FILE"), .help = "begin each page with FILE" },
    { "html-epilog", 0, TEXT(site.epilog_file, "FILE"), .help = "end each page with FILE" },
    { "html-extension", 0, TEXT(site.extension, "EXT"), .help = "end page names with .EXT" },
    { "html-gzip", 0, FLAG(site.gzip), .help = "compress the pages" },
    { "current-date", 0, TEXT(site.date, "DATE"), .help = "date the report" },
    { "baseline-file", 'b', LIST(comparison.baselines, "FILE"),
      .help = "compare with FILE, which may be a glob" },
    { "diff-file", 0, TEXT(comparison.diff, "FILE"), .help = "read source changes from a unified diff" },
    { "baseline-title", 0, TEXT(site.baseline_title, "TEXT"), .help = "name the baseline" },
    { "baseline-date", 0, TEXT(site.baseline_date, "DATE"), .help = "date the baseline" },
    { "new-file-as-baseline", 0, FLAG(comparison.new_file_as_baseline),
      .help = "take files that the baseline lacks as old code" },
    { "elide-path-mismatch", 0, FLAG(comparison.elide_path_mismatch),
      .help = "match the diff's files by base name if need be" },
    { "annotate-script", 0, NOTED("SCRIPT"), .help = "ask SCRIPT for each line's author and date" },
    { "show-owners", 0, CALL(set_shown_authors, "[all]"), .help = "list the authors of missed code, or all" },
    { "show-noncode", 0, CALL(set_noncode_authors, NULL), .help = "name the authors of lines without code too" },
    { "date-bins", 0, CALL(add_date_bins, "DAYS"), .help = "part the ages at these days (7,30,180)" },
    { "date-labels", 0, CALL(add_date_labels, "LABELS"), .help = "name those ages" },
    { "select-script", 0, NOTED("SCRIPT"), .help = "report only on the lines that SCRIPT selects" },
    { "simplify-script", 0, NOTED("SCRIPT"), .help = "show function names as SCRIPT shortens them" },
    { "simplified-colors", 0, FLAG(site.simplified_colors), .help = "colour changes only as hit or missed" },
    { "show-zero-columns", 0, FLAG(site.show_zero_columns), .help = "show empty kinds of change too" },
    { 0 },
};

static const struct option_spec genhtml_idle[] = {
    { "frames", 'f', NOTED(NULL), .help = "source pages always have an overview strip" },
    { "show-navigation", 0, NOTED(NULL), .help = "source pages always link from gap to gap" },
    { "merge-aliases", 0, NOTED(NULL), .help = "template instances are always folded under one row" },
    { "synthesize-missing", 0, NOTED(NULL), .help = "a missing source always gets a page" },
    { "highlight", 0, NOTED(NULL), .help = "data from lcov --diff counts as any other" },
    { "build-directory", 0, NOTED("DIR"), .help = "the diff's paths are matched by their ends" },
    { "comment", 0, NOTED("TEXT"), .help = "no tracefile is written" },
    { "validate", 0, NOTED(NULL), .help = "it only checks lcov's own links" },
    { "scheduler", 0, NOTED(NULL), .help = "it only logs lcov's scheduling" },
    { 0 },
};

static const struct option_spec genhtml_refused[] = {
    { "serialize", 0, NOTED("FILE"), .help = "it writes Perl data; see covfold report --json" },
    { 0 },
};

static const struct option_group lcov_groups[] = {
    { EFFECT_WORKS, lcov }, { EFFECT_WORKS, capture }, { EFFECT_WORKS, common },
    { EFFECT_NONE, capture_idle }, { EFFECT_NONE, common_idle },
    { EFFECT_REFUSED, capture_refused },
    { EFFECT_REFUSED, common_refused }, { 0 },
};

static const struct option_group geninfo_groups[] = {
    { EFFECT_WORKS, geninfo }, { EFFECT_WORKS, capture }, { EFFECT_WORKS, common },
    { EFFECT_NONE, geninfo_idle }, { EFFECT_NONE, capture_idle }, { EFFECT_NONE, common_idle },
    { EFFECT_REFUSED, capture_refused }, { EFFECT_REFUSED, common_refused }, { 0 },
};

static const struct option_group genhtml_groups[] = {
    { EFFECT_WORKS, genhtml }, { EFFECT_WORKS, common },
    { EFFECT_NONE, genhtml_idle }, { EFFECT_NONE, common_idle },
    { EFFECT_REFUSED, genhtml_refused }, { EFFECT_REFUSED, common_refused }, { 0 },
};
/* clang-format on */

const struct syntax lcov_syntax = {
    "lcov",
    "OPERATION [OPTION...] [OPERAND...]\n\n"
    "Captures, merges, filters and summarises coverage tracefiles.",
    lcov_groups,
};

const struct syntax geninfo_syntax = {
    "geninfo",
    "[OPTION...] DIRECTORY...\n\nTurns the counters of a --coverage build into tracefiles.",
    geninfo_groups,
};

const struct syntax genhtml_syntax = {
    "genhtml",
    "[OPTION...] TRACEFILE...\n\nWrites a coverage report as a static HTML site.",
    genhtml_groups,
};
