/* settings.h - the options of lcov, geninfo and genhtml, and the lcovrc keys. */
#pragma once

#include "command_line.h"

extern const struct syntax lcov_syntax, geninfo_syntax, genhtml_syntax;

/* A key of kind OPTION_FLAG sets its field to its value, and OPTION_UNFLAG to the opposite. One
 * that sets several fields has a row for each, next to each other. */
extern const struct option_spec lcovrc_keys[];

/* Whether lcov has the key, but covfold has no use for it. */
bool key_has_no_effect(const char *key);
/* Today's name of a key that lcov 2 has renamed, or NULL. */
const char *key_successor(const char *key);

/* As Perl has it, everything is true but nothing and 0. */
bool value_is_true(const char *value);

/* Calls that options and keys share. */
bool set_precision(struct job *job, const char *digits);
bool add_date_bins(struct job *job, const char *list);
bool add_date_labels(struct job *job, const char *list);
bool set_shown_authors(struct job *job, const char *value);
bool set_noncode_authors(struct job *job, const char *value);
bool set_compat_modes(struct job *job, const char *modes);
