/* own_commands.h - covfold's own commands, as data for the parser and for --help. */
#pragma once

#include "covfold/cli/commands.h"

enum { MOST_OPTION_GROUPS = 16 };

struct option_group {
    const char *heading; /* NULL ends a list */
    const struct option_spec *options;
    struct option_rule rule; /* for each of them */
    bool takes_no_keys;      /* from the project file */
};

struct command {
    const char *name; /* NULL ends the list */
    const char *operands, *summary;
    struct option_group groups[MOST_OPTION_GROUPS + 1];
    /* Completes the job once the command line is read. Reports what is lacking. May be NULL. */
    bool (*complete)(struct job *job);
    const struct output_format *output; /* is printed, unless an option names its file; or NULL */
    bool runs_operands;       /* they are a command, whose first word ends covfold's options */
    const char *skipped_keys; /* of the project file, each between spaces; may be NULL */
};

extern const struct command own_commands[];

/* Looks up a letter or, if that is 0, a long name. NULL if the command has no such option. */
const struct option_spec *command_option(const struct command *command, struct span name,
                                         char letter);

/* Reports values of options that do not go together, and returns whether all do. */
MUST_CHECK bool options_agree(const struct job *job);
