/* lcovrc.h - finds, parses and applies lcov's configuration. */
#pragma once

#include "command_line.h"

/* Later ones win. What the system's file says draws no warnings: the user cannot change it. */
enum lcovrc_origin { ORIGIN_SYSTEM, ORIGIN_USER, ORIGIN_COMMAND_LINE };

struct lcovrc_setting {
    const char *key, *value; /* in the job's arena */
    struct place place;
    enum lcovrc_origin origin;
    bool unknown; /* found out by lcovrc_apply() */
};

struct lcovrc {
    struct job *job;
    VEC(struct lcovrc_setting) settings; /* the caller frees them */
    unsigned files_read;
};

/* Adds the settings in `text`, which came from the file `name`, and in the files that it names.
 * Like the next two, it reports a failure. */
bool lcovrc_parse(struct lcovrc *rc, struct span text, const char *name, enum lcovrc_origin origin);
/* Adds the files of --config-file, or else the first of the usual ones, and then each --rc. */
bool lcovrc_gather(struct lcovrc *rc, const struct command_line *line);

/* Some keys are for one of lcov's operations, which the front end alone does not tell. */
enum lcovrc_reader { READER_CAPTURES = 1, READER_SUMMARISES = 2 };

/* Applies the settings to the job, but no list that an option of `line` replaces. `reader` has the
 * flags that are true of the job. */
bool lcovrc_apply(struct lcovrc *rc, const struct command_line *line, unsigned reader);
/* Warns of unknown keys. It comes last, when --ignore-errors is known. */
void lcovrc_warn(const struct lcovrc *rc);

/* The last value of `key`, or `otherwise`. */
const char *lcovrc_value(const struct lcovrc *rc, const char *key, const char *otherwise);
