/* Reads the command lines of covfold's own commands. Long options must be spelt out, so that a new
 * option never makes an old script ambiguous. */
#include "covfold/cli/destinations.h"
#include "option_rules.h"
#include "project_options.h"

struct arguments {
    char **next, **end;
    struct settings typed; /* the options so far */
    struct name_set given; /* their long names, and in the end the project file's too */
};

static void print_overview(FILE *out)
{
    fputs("Usage: covfold COMMAND [OPTION]... INPUT...\n"
          "Merges coverage data, and writes reports from it.\n\nCommands:\n",
          out);
    for (const struct command *command = own_commands; command->name; command++)
        fprintf(out, "  %-14s%s\n", command->name, command->summary);
    fputs(
        "\nDrop-ins, which take the options of the programs they replace:\n"
        "  lcov  geninfo  genhtml  gendesc  lcov_cobertura\n\n"
        "An INPUT is a tracefile or .covfold file, Cobertura or JaCoCo XML, a Go profile, or the\n"
        "JSON of Istanbul or llvm-cov, gzipped or not; a directory to search for tracefiles;\n"
        "@LIST, a file of names; or - for standard input. For example:\n"
        "  covfold report traces/ --html site --cobertura coverage.xml\n"
        "  covfold report --capture build/ --html site\n\n"
        "A covfold.cfg in the project may hold options, as lines such as `html = site`.\n"
        "See `covfold COMMAND --help` and `man covfold`. `covfold --version` gives the release.\n",
        out);
}

static void print_help(const struct command *command)
{
    printf("Usage: covfold %s [OPTION]... %s\n  %s\n", command->name, command->operands,
           command->summary);
    for (const struct option_group *group = command->groups; group->heading; group++) {
        if (*group->heading)
            printf("\n%s:\n", group->heading);
        options_print_help(stdout, group->options);
    }
}

/* `value` is the one attached to the option, or NULL. */
static bool take_option(struct job *job, const struct option_spec *option, const char *value,
                        struct arguments *arguments)
{
    if (value && !option->argument)
        return diag_fail(job->diag, NOWHERE, "--%s takes no value", option->name);
    if (!value && option->argument) {
        if (arguments->next == arguments->end)
            return diag_fail(job->diag, NOWHERE, "--%s needs a value: %s", option->name,
                             option->argument);
        value = *arguments->next++;
    }
    name_set_claim(&arguments->given, &job->arena, span_of(option->name));
    VEC_PUSH(arguments->typed, (struct setting){ option, .value = value });
    return option_apply(option, job, value);
}

static bool refuse_unknown(struct job *job, const struct command *command, const char *word)
{
    return diag_fail(job->diag, NOWHERE, "unknown option '%s'; see `covfold %s --help`", word,
                     command->name);
}

static bool read_option(struct job *job, const struct command *command, const char *word,
                        struct arguments *arguments)
{
    if (word[1] == '-') {
        const char *end = word + strcspn(word, "=");
        const struct option_spec *option = command_option(command, span_between(word + 2, end), 0);
        return option ? take_option(job, option, *end ? end + 1 : NULL, arguments)
                      : refuse_unknown(job, command, word);
    }
    for (const char *letter = word + 1; *letter; letter++) {
        const struct option_spec *option = command_option(command, SPAN(""), *letter);
        if (!option)
            return refuse_unknown(job, command, word);
        if (option->argument)
            return take_option(job, option, letter[1] ? letter + 1 : NULL, arguments);
        if (!take_option(job, option, NULL, arguments))
            return false;
    }
    return true;
}

static bool complete(struct job *job, const struct command *command)
{
    if (command->output)
        job_default_output(job, command->output, "-");
    if (command->complete && !command->complete(job))
        return false;
    return job->operands.count > 0 || job->carry_forward.count > 0 || job_captures(job) ||
           diag_fail(
               job->diag, NOWHERE,
               "no input: name tracefiles, directories of them, @LIST, or - for standard input%s",
               command_option(command, SPAN("capture"), 0) ? "; or give --capture DIR" : "");
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static enum request read_command(struct job *job, const struct command *command,
                                 struct arguments *arguments)
{
    job->filters.gcovr_markers = true;
    for (bool only_operands = false; arguments->next < arguments->end;) {
        const char *word = *arguments->next++;
        if (only_operands || word[0] != '-' || word[1] == '\0') {
            strings_add(command->runs_operands ? &job->test_run.command : &job->operands, word);
            only_operands |= command->runs_operands;
        } else if (strcmp(word, "--") == 0) {
            only_operands = true;
        } else if (asks_for_help(word)) {
            print_help(command);
            return REQUEST_ANSWERED;
        } else if (!read_option(job, command, word, arguments)) {
            return REQUEST_WRONG;
        }
    }
    if (!project_options_apply(job, command, &arguments->typed, &arguments->given) ||
        !complete(job, command) || !check_rules(job->diag, command, &arguments->given))
        return REQUEST_WRONG;
    job->tracefile.of_capture = job->operands.count + job->carry_forward.count == 0;
    return options_agree(job) && destinations_differ(job) ? REQUEST_JOB : REQUEST_WRONG;
}

enum request own_front_end(struct job *job, int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return REQUEST_WRONG;
    }
    bool wants_help = asks_for_help(argv[1]) || strcmp(argv[1], "help") == 0;
    const char *name = wants_help && argc > 2 ? argv[2] : argv[1];

    for (const struct command *command = own_commands; command->name; command++) {
        if (strcmp(name, command->name) != 0)
            continue;
        if (wants_help) {
            print_help(command);
            return REQUEST_ANSWERED;
        }
        struct arguments arguments = { .next = argv + 2, .end = argv + argc };
        enum request request = read_command(job, command, &arguments);

        free(arguments.typed.items);
        name_set_free(&arguments.given);
        return request;
    }
    if (wants_help) {
        print_overview(stdout);
    } else if (strcmp(name, "--version") == 0) {
        puts("covfold " PACKAGE_VERSION);
    } else {
        diag_fail(job->diag, NOWHERE, "unknown command '%s'; see `covfold --help`", name);
        return REQUEST_WRONG;
    }
    return REQUEST_ANSWERED;
}
