#include "command_line.h"

#include <ctype.h>
#include <fnmatch.h>
#include <strings.h>
#include <unistd.h>

#include "covfold/read/inputs.h"

/* Names that came with lcov 2.0, and after it. An abbreviation that a later release made
 * ambiguous keeps its first meaning. */
static const char names_of_2_0[] =
    "annotate-script baseline-date baseline-title criteria-script current-date date-bins debug "
    "diff-file elide-path-mismatch erase-functions filter flat forget-test-names hierarchical "
    "keep-going map-functions memory new-file-as-baseline omit-lines parallel preserve profile "
    "prune-tests show-navigation show-noncode show-owners show-proportion show-zero-columns "
    "simplified-colors substitute suppress-aliases synthesize-missing tempdir verbose "
    "version-script";
static const char later_names[] =
    "all build-directory call-from-lcov comment context-script date-labels expect-message-count "
    "fail-under-branches history-script intersect large-file mcdc-coverage merge-aliases msg-log "
    "no-html resolve-script save scheduler select-script serialize simplify-script sort-input "
    "sort-tables source-directory subtract toolname unreachable-script validate";

/* How well a word names an option; the best comes first. */
enum fit { FIT_EXACT, FIT_PREFIX_OF_1_16, FIT_PREFIX_OF_2_0, FIT_PREFIX_OF_LATER, FIT_NONE };

struct match {
    const struct option_spec *option, *rival;
    enum effect effect;
    enum fit fit;
};

bool word_is_among(const char *word, const char *list)
{
    struct span rest = span_of(list);

    for (struct span candidate; span_take_field(&rest, ' ', &candidate);)
        if (span_equal(candidate, span_of(word)))
            return true;
    return false;
}

static enum fit fit_of(struct span word, const struct option_spec *option)
{
    if (word.size == 1 && tolower((unsigned char)word.data[0]) == option->letter)
        return FIT_EXACT;
    if (word.size == 0 || strncasecmp(word.data, option->name, word.size) != 0)
        return FIT_NONE;
    if (option->name[word.size] == '\0')
        return FIT_EXACT;
    if (word_is_among(option->name, later_names))
        return FIT_PREFIX_OF_LATER;
    return word_is_among(option->name, names_of_2_0) ? FIT_PREFIX_OF_2_0 : FIT_PREFIX_OF_1_16;
}

static struct span without_alias(struct span word, bool acts_as_1_16)
{
    if (span_equal(word, SPAN("?")))
        return SPAN("help");
    if (acts_as_1_16 && word.size == 1 && (word.data[0] | ' ') == 'v')
        return SPAN("version");
    return word;
}

static struct match find_option(const struct syntax *syntax, struct span word)
{
    struct match best = { .fit = FIT_NONE };

    for (const struct option_group *group = syntax->groups; group->table; group++)
        for (const struct option_spec *option = group->table; option->name; option++) {
            enum fit fit = fit_of(word, option);

            if (fit < best.fit)
                best = (struct match){ .option = option, .effect = group->effect, .fit = fit };
            else if (fit == best.fit && fit != FIT_NONE)
                best.rival = option;
        }
    return best;
}

static bool looks_like_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0';
}

bool is_standard_demangler(const char *command)
{
    static const char *const programs[] = { "*filt", "*filt.exe", "*filt-[0-9]",
                                            "*filt-[0-9][0-9]" };
    char *program = xspandup((struct span){ command, strcspn(command, " ") });
    bool known = false;

    for (size_t i = 0; i < COUNT_OF(programs); i++)
        known |= fnmatch(programs[i], program, 0) == 0;
    free(program);
    return known;
}

/* A tracefile may be executable too, on a Windows drive. */
static bool is_demangler(const char *command)
{
    char *program = xspandup((struct span){ command, strcspn(command, " ,") });
    bool is_one =
        is_standard_demangler(command) ||
        (access(command, F_OK) == 0 ? is_program(command) && !inputs_format_of_file(command) &&
                                          !span_ends_with(span_of(command), SPAN(".info"))
                                    : is_program(program));

    free(program);
    return is_one;
}

/* Whether an option takes the next word as its value. lcov 2 lets -j and --demangle-cpp swallow
 * any operand, which breaks command lines that were written for 1.16. Those name no demangler, so
 * once one is named, any word is its argument. */
static bool takes_next_word(const struct command_line *line, const struct option_spec *option,
                            const char *next)
{
    if (!option->argument || !next)
        return false;
    if (option->argument[0] != '[')
        return true;
    if (strcmp(option->name, "parallel") == 0)
        return next[strspn(next, "0123456789")] == '\0';
    if (strcmp(option->name, "demangle-cpp") == 0 && !command_line_value(line, option->name))
        return is_demangler(next);
    if (strcmp(option->name, "show-owners") == 0)
        return strcmp(next, "all") == 0;
    return !looks_like_option(next);
}

/* Reads the option at argv[*at], and leaves *at on the last word that it used. */
static bool read_option(struct command_line *line, const struct syntax *syntax,
                        const struct job *job, char **argv, int *at)
{
    const char *word = argv[*at];
    const char *name = word + (word[1] == '-' ? 2 : 1);
    struct span written = { name, strcspn(name, "=") };
    const char *value = name[written.size] == '=' ? name + written.size + 1 : NULL;
    struct match match = find_option(syntax, without_alias(written, job->acts_as_1_16));
    const struct option_spec *option = match.option;

    if (!option)
        return diag_fail(job->diag, NOWHERE, "unknown option %s; see %s --help", word,
                         syntax->program);
    if (match.rival)
        return diag_fail(job->diag, NOWHERE, "option %s is ambiguous: it may be --%s or --%s", word,
                         option->name, match.rival->name);
    if (match.effect == EFFECT_REFUSED)
        return diag_fail(job->diag, NOWHERE, "--%s is not supported: %s", option->name,
                         option->help);
    if (value && !option->argument)
        return diag_fail(job->diag, NOWHERE, "--%s takes no value", option->name);
    if (!value && takes_next_word(line, option, argv[*at + 1]))
        value = argv[++*at];
    if (!value && option->argument && option->argument[0] != '[')
        return diag_fail(job->diag, NOWHERE, "--%s needs a value: %s", option->name,
                         option->argument);
    if (match.effect == EFFECT_WORKS)
        VEC_PUSH(*line, (struct argument){ option, value });
    return true;
}

static void print_help(const struct syntax *syntax)
{
    static const char *const headings[] = {
        [EFFECT_WORKS] = "Options",
        [EFFECT_NONE] = "Accepted, with no effect",
        [EFFECT_REFUSED] = "Refused",
    };

    printf("Usage: %s %s\n\n", syntax->program, syntax->usage);
    printf("This is " PACKAGE_STRING ", standing in for %s. See covfold-%s(1).\n", syntax->program,
           syntax->program);
    for (const struct option_group *group = syntax->groups; group->table; group++) {
        if (group == syntax->groups || group->effect != group[-1].effect)
            printf("\n%s:\n", headings[group->effect]);
        options_print_help(stdout, group->table);
    }
}

enum request command_line_read(struct command_line *line, const struct syntax *syntax,
                               const struct job *job, int argc, char **argv)
{
    bool only_operands = false;

    for (int at = 1; at < argc; at++) {
        if (only_operands || !looks_like_option(argv[at]))
            VEC_PUSH(*line, (struct argument){ .value = argv[at] });
        else if (strcmp(argv[at], "--") == 0)
            only_operands = true;
        else if (!read_option(line, syntax, job, argv, &at))
            return REQUEST_WRONG;
    }
    if (command_line_count(line, "help")) {
        print_help(syntax);
        return REQUEST_ANSWERED;
    }
    /* A lone -v can only be meant as in 1.16. */
    if (command_line_count(line, "version") || (argc == 2 && strcmp(argv[1], "-v") == 0)) {
        printf("%s: LCOV version %s\n", syntax->program, job->acts_as_1_16 ? "1.16" : "2.5");
        return REQUEST_ANSWERED;
    }
    return REQUEST_JOB;
}

bool argument_is(const struct argument *argument, const char *name)
{
    return argument->option && strcmp(argument->option->name, name) == 0;
}

size_t command_line_count(const struct command_line *line, const char *name)
{
    size_t count = 0;

    for (size_t i = 0; i < line->count; i++)
        count += argument_is(&line->items[i], name);
    return count;
}

const char *command_line_value(const struct command_line *line, const char *name)
{
    for (size_t i = line->count; i-- > 0;)
        if (argument_is(&line->items[i], name))
            return line->items[i].value;
    return NULL;
}

bool option_is_noted(const struct option_spec *option)
{
    return option->kind == OPTION_CALL && !option->call;
}

static bool apply_argument(const struct argument *argument, struct job *job)
{
    const struct option_spec *option = argument->option;

    if (!option) {
        strings_add(&job->operands, argument->value);
        return true;
    }
    if (option_is_noted(option) || (option->kind == OPTION_LIST && !argument->value))
        return true;
    return option_apply(option, job, argument->value);
}

bool command_line_apply(const struct command_line *line, struct job *job)
{
    for (size_t i = 0; i < line->count; i++)
        if (!apply_argument(&line->items[i], job))
            return false;
    return true;
}
