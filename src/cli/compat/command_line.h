/* command_line.h - a command line as lcov's tools read it: any unique prefix of a name, in any
 * case, after one dash or two, with operands anywhere. */
#pragma once

#include "covfold/cli/commands.h"

/* An option or lcovrc key that sets nothing by itself: a front end asks for it by name. */
#define NOTED(what) .kind = OPTION_CALL, .argument = (what)

enum effect { EFFECT_WORKS, EFFECT_NONE, EFFECT_REFUSED };

/* In `table`, an argument in brackets may be left out, and a refused option's help says why. */
struct option_group {
    enum effect effect;
    const struct option_spec *table; /* NULL ends a list of groups */
};

struct syntax {
    const char *program;
    const char *usage; /* what follows the program's name, and what the program does */
    const struct option_group *groups;
};

struct argument {
    const struct option_spec *option; /* NULL for an operand */
    const char *value;                /* borrowed from argv; NULL if there is none */
};

struct command_line {
    struct argument *items; /* the caller frees them; options without effect are left out */
    size_t count, capacity;
};

/* Answers --help and --version, and reports an unknown or refused option. */
enum request command_line_read(struct command_line *line, const struct syntax *syntax,
                               const struct job *job, int argc, char **argv);

/* How often the option of that full name was given, and its last value or NULL. */
size_t command_line_count(const struct command_line *line, const char *name);
const char *command_line_value(const struct command_line *line, const char *name);

/* Applies the options to `job` and adds the operands to its own, in order. Reports a bad value. */
bool command_line_apply(const struct command_line *line, struct job *job);

bool argument_is(const struct argument *argument, const char *name);
bool option_is_noted(const struct option_spec *option);
/* Whether a word of `list` equals `word`. */
bool word_is_among(const char *word, const char *list);
/* Whether `command` starts c++filt or a relative, whose work covfold does itself. */
bool is_standard_demangler(const char *command);
