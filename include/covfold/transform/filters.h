/* filters.h - drops records by what the source says, and renames functions. */
#pragma once

#include "covfold/model/coverage.h"
#include "covfold/project/callback.h"
#include "covfold/project/sources.h"

/* The kinds of --filter. */
enum filter {
    FILTER_BLANK,
    FILTER_BRACE,
    FILTER_BRANCH,
    FILTER_BRANCH_REGION,
    FILTER_DIRECTIVE,
    FILTER_EXCEPTION,
    FILTER_FUNCTION,
    FILTER_GENERATED,
    FILTER_INITIALIZER,
    FILTER_MCDC,
    FILTER_MISSING,
    FILTER_ORPHAN,
    FILTER_RANGE,
    FILTER_REGION,
    FILTER_TESTS,
    FILTER_TRIVIAL,
    FILTER_KINDS
};

/* What a marker in the source excludes, and the three forms that each marker has. */
enum marker { MARKER_ALL, MARKER_BRANCHES, MARKER_EXCEPTIONS, MARKER_UNREACHABLE, MARKERS };
enum marker_form { MARKER_LINE, MARKER_START, MARKER_STOP, MARKER_FORMS };

/* What lcovrc keys tune. */
struct filter_settings {
    const char *markers[MARKERS][MARKER_FORMS]; /* patterns in place of the usual words */
    const char *c_extensions, *java_extensions, *perl_extensions;
    uint64_t lookahead, trivial_threshold, excessive_count;
    bool bitwise_conditions;
    bool drop_hit_blanks;
    bool drop_hit_unreachable;
    bool ignore_unreachable_flag;
    bool no_exception_branches;
    bool derive_no_end_lines, derive_all_end_lines;
};

/* All zeros, but for the defaults of `settings`, changes nothing. */
struct filter_options {
    bool on[FILTER_KINDS];
    bool no_markers;                /* a capture otherwise turns both region filters on */
    bool markers_only_if_captured;  /* other inputs have had their own tools' markers */
    bool gcovr_markers;             /* the region filters take those too */
    struct strings omit_lines;      /* patterns for source lines */
    struct strings erase_functions; /* patterns for function names */
    bool demangle;                  /* rename functions to their demangled names */
    struct callback demangler;      /* that gives those, if covfold is not to */
    bool one_record_per_function;   /* as lcov writes them; see model/functions.h */
    bool checksums;                 /* add each line's checksum; check those that it has */
    struct filter_settings settings;
    struct strings configured; /* "key = value", for each of those that was given */
};

/* Turns on the kinds in a comma list. Reports an unknown one and returns false. */
bool filters_enable(struct filter_options *options, const char *list, struct diag *diag);

/* Appends a line for each filter and setting that is in force. */
void filters_describe(const struct filter_options *options, struct strings *lines);
void filter_options_free(struct filter_options *options);

/* Whether any of them reads the text of sources. */
bool filters_read_sources(const struct filter_options *options);

/* Whether filters_apply() would look at no line and no branch. */
bool filters_are_idle(const struct filter_options *options);

/* Takes a finished coverage and leaves it finished. Returns whether the run goes on. */
MUST_CHECK bool filters_apply(const struct runtime *rt, const struct filter_options *options,
                              const struct sources *sources, struct coverage *coverage);
