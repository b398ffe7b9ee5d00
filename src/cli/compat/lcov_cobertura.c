/* lcov_cobertura.c - the command line of the lcov_cobertura converter. */
#include <getopt.h>

#include "covfold/cli/commands.h"

/* The converter matches from the start of a package's name. */
static void add_exclusion(struct job *job, struct span pattern)
{
    if (pattern.size > 0)
        VEC_PUSH(job->cobertura.exclude_packages, xformat("^(?:%.*s)", SPAN_ARG(pattern)));
}

/* Commas separate patterns, unless they are a pattern's own, as in "a{1,2}" or "[,.]". */
static bool option_excludes(struct job *job, const char *patterns)
{
    const char *start = patterns;
    int depth = 0;

    for (const char *at = patterns; *at; at++) {
        if (*at == '\\' && at[1]) {
            at++;
        } else if (*at == ',' && depth <= 0) {
            add_exclusion(job, span_between(start, at));
            start = at + 1;
        } else {
            depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        }
    }
    add_exclusion(job, span_of(start));
    return true;
}

static const struct option_spec options[] = {
    { "base-dir", 'b', TEXT(cobertura.root, "DIR"),
      .help = "name files relative to DIR (default: .)" },
    { "excludes", 'e', CALL(option_excludes, "REGEX"),
      .help = "leave out the packages that match" },
    { "output", 'o', OUTPUT(cobertura_output, "FILE"),
      .help = "write to FILE (default: coverage.xml)" },
    { "demangle", 'd', UNFLAG(cobertura.mangled), .help = "demangle function names" },
    { 0 },
};

enum { OPTIONS = COUNT_OF(options) - 1 };

static enum request print_help(void)
{
    puts("Usage: lcov_cobertura TRACEFILE... [OPTION...]\n"
         "Converts lcov tracefiles to Cobertura XML.\n");
    options_print_help(stdout, options);
    return REQUEST_ANSWERED;
}

static bool apply_letter(struct job *job, int letter, const char *word)
{
    for (size_t i = 0; i < OPTIONS; i++)
        if (options[i].letter == letter)
            return option_apply(&options[i], job, optarg);
    if (letter == ':')
        return diag_fail(job->diag, NOWHERE, "%s needs a value", word);
    if (optopt)
        return diag_fail(job->diag, NOWHERE, "unknown option -%c; try --help", optopt);
    return diag_fail(job->diag, NOWHERE, "unknown option %s; try --help", word);
}

enum request lcov_cobertura_front_end(struct job *job, int argc, char **argv)
{
    struct option long_options[OPTIONS + 3] = {
        [OPTIONS] = { "help", no_argument, NULL, 'h' },
        [OPTIONS + 1] = { "version", no_argument, NULL, 'v' },
    };

    for (size_t i = 0; i < OPTIONS; i++)
        long_options[i] =
            (struct option){ options[i].name, options[i].argument ? required_argument : no_argument,
                             NULL, options[i].letter };
    job_default_output(job, &cobertura_output, "coverage.xml");
    job->cobertura.mangled = true;
    job->merge.drop_checksums = true;
    /* The converter turns an empty tracefile into an empty report. */
    job->policy.ignored[FAULT_EMPTY] = IGNORE_TO_WARN;

    for (int letter; (letter = getopt_long(argc, argv, ":b:e:o:dhv", long_options, NULL)) != -1;) {
        if (letter == 'h')
            return print_help();
        if (letter == 'v') {
            puts("lcov_cobertura (" PACKAGE_NAME ") " PACKAGE_VERSION);
            return REQUEST_ANSWERED;
        }
        if (!apply_letter(job, letter, argv[optind - 1]))
            return REQUEST_WRONG;
    }
    for (int i = optind; i < argc; i++)
        strings_add(&job->operands, argv[i]);
    if (job->operands.count > 0)
        return REQUEST_JOB;
    diag_fail(job->diag, NOWHERE, "no tracefile was named; try --help");
    return REQUEST_WRONG;
}
