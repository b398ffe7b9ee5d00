/* lcov_cobertura.c - the command line of the lcov_cobertura converter. */
#include <getopt.h>

#include "covfold/cli/commands.h"

/* The converter matches from the start of a package's name. Its help promises a comma list, so a
 * comma that is not the pattern's own, as in "a{1,2}" or "[,.]", separates two patterns. */
static bool option_excludes(struct job *job, const char *patterns)
{
    struct buffer pattern = { 0 };
    int depth = 0;

    buffer_add_string(&pattern, "^(?:");
    for (const char *at = patterns; *at; at++) {
        if (*at == '\\' && at[1]) {
            buffer_add(&pattern, (struct span){ at++, 2 });
            continue;
        }
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        bool separates = *at == ',' && depth <= 0;
        if (!separates || (at > patterns && at[1] && at[1] != ','))
            buffer_add_char(&pattern, (char)(separates ? '|' : *at));
    }
    buffer_add_char(&pattern, ')');
    strings_add(&job->reports.xml.exclude_packages, buffer_string(&pattern));
    buffer_free(&pattern);
    return true;
}

static const struct option_spec options[] = {
    { "base-dir", 'b', TEXT(reports.xml.root, "DIR"),
      .help = "name files relative to DIR (default: .)" },
    { "excludes", 'e', CALL(option_excludes, "REGEX"),
      .help = "leave out the packages that match" },
    { "output", 'o', TEXT(reports.cobertura, "FILE"),
      .help = "write to FILE (default: coverage.xml)" },
    { "demangle", 'd', UNFLAG(reports.xml.mangled), .help = "demangle function names" },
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
    return diag_fail(job->diag, NOWHERE,
                     letter == ':' ? "%s needs a value" : "unknown option %s; try --help", word);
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
    job->reports.cobertura = "coverage.xml";
    job->reports.xml.mangled = true;
    job->intake.drop_checksums = true;
    /* The converter turns an empty tracefile into an empty report. */
    job->policy.ignored[FAULT_EMPTY] = 1;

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
