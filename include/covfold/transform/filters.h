/* filters.h - drops records by what the source says, and renames functions. */
#pragma once

#include "covfold/model/coverage.h"
#include "covfold/model/sources.h"

/* The kinds of --filter. */
enum filter {
    FILTER_BLANK,
    FILTER_BRACE,
    FILTER_BRANCH,
    FILTER_BRANCH_REGION,
    FILTER_DIRECTIVE,
    FILTER_EXCEPTION,
    FILTER_FUNCTION,
    FILTER_INITIALIZER,
    FILTER_MCDC,
    FILTER_MISSING,
    FILTER_ORPHAN,
    FILTER_RANGE,
    FILTER_REGION,
    FILTER_TRIVIAL,
    FILTER_KINDS
};

/* All zeros changes nothing. */
struct filter_options {
    bool on[FILTER_KINDS];
    bool no_markers;                /* a capture otherwise turns both region filters on */
    struct strings omit_lines;      /* patterns for source lines */
    struct strings erase_functions; /* patterns for function names */
    bool demangle;                  /* rename functions to their demangled names */
    bool checksums;                 /* add each line's checksum; check those that it has */
};

/* Turns on the kinds in a comma list. Reports an unknown one and returns false. */
bool filters_enable(struct filter_options *options, const char *list, struct diag *diag);

enum setting_result { SETTING_UNKNOWN, SETTING_TAKEN, SETTING_REFUSED /* and reported */ };

/* Takes an lcovrc key that tunes a filter, a marker or a check, such as "lcov_excl_line".
 * Borrows `value`. */
enum setting_result filters_configure(struct filter_options *options, const char *key,
                                      const char *value, struct diag *diag);
void filter_options_free(struct filter_options *options);

/* Takes a finished coverage and leaves it finished. Returns whether the run goes on. */
MUST_CHECK bool filters_apply(const struct runtime *rt, const struct filter_options *options,
                              const struct sources *sources, struct coverage *coverage);
