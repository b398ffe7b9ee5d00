/* commands.h - the front ends, which turn a command line into a job. */
#pragma once

#include "covfold/cli/options.h"

enum request {
    REQUEST_JOB,      /* the job is filled in and is to be run */
    REQUEST_ANSWERED, /* nothing is left to do, as after --help */
    REQUEST_WRONG,    /* reported */
};

/* argv[0] is the command's name. */
typedef enum request front_end_fn(struct job *job, int argc, char **argv);

/* covfold's own commands; also answers --help and --version. */
front_end_fn own_front_end;

front_end_fn lcov_cobertura_front_end;

/* --config-file of covfold's own commands: applies an lcovrc file. Reports a failure. */
bool option_config_file(struct job *job, const char *path);

/* The options of covfold's own commands, by topic. */
extern const struct option_spec input_option_table[];
extern const struct option_spec capture_input_table[];
extern const struct option_spec capture_option_table[];
extern const struct option_spec filter_option_table[];
extern const struct option_spec site_option_table[];
extern const struct option_spec output_option_table[];
extern const struct option_spec cobertura_option_table[];
extern const struct option_spec comparison_option_table[];
extern const struct option_spec team_option_table[];
extern const struct option_spec listing_option_table[];

/* --source-charset, which is also a key of lcovrc. */
bool option_source_charset(struct job *job, const char *name);
