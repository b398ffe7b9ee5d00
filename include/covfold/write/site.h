/* site.h - writes the static HTML site. */
#pragma once

#include "covfold/model/changes.h"
#include "covfold/project/sources.h"

/* Rates from `high` up are good, and those below `medium` are poor. */
struct rate_limits {
    double medium, high;
};

/* Start from site_defaults(). The comments name genhtml's options. */
struct site_options {
    const char *directory;
    const char *title;
    const char *template_directory;
    struct strings prefixes; /* --prefix; if none, genhtml's rule finds one */
    bool no_prefix;
    enum site_layout { LAYOUT_TREE, LAYOUT_TWO_LEVELS, LAYOUT_FLAT } layout;
    bool genhtml_titles; /* "LCOV - TITLE", and every page at genhtml's address */
    bool show_tests;     /* --show-details */
    bool legend;
    bool no_sort;
    bool no_source; /* --no-sourceview */
    bool dark;
    bool show_missed;     /* --missed */
    bool show_proportion; /* of each function's lines that ran */
    bool hide_instances;  /* --suppress-aliases */
    bool simplified_colors;
    bool show_zero_columns;
    unsigned tab_size; /* --num-spaces */
    unsigned precision;
    struct rate_limits limits[METRICS];
    const char *css_file;
    const char *header_html, *footer_html; /* the operator's raw HTML */
    const char *prolog_file, *epilog_file; /* files of the same */
    const char *date;                      /* --current-date */
    const char *baseline_title, *baseline_date;
    const char *description_file;
    bool keep_descriptions;
    const char *extension; /* without the dot */
    bool gzip;
};

struct site_options site_defaults(void);

/* What the site is about. */
struct site_subject {
    const struct coverage *coverage; /* finished and demangled; its intake says what is on */
    const struct changes *changes;   /* NULL without a diff or baseline */
    const struct sources *sources;
    const struct strings *inputs;
    const struct strings *settings; /* the filters, patterns and thresholds in force, a line each */
    int64_t timestamp;              /* seconds since 1970 */
};

/* Returns whether the run goes on. */
MUST_CHECK bool site_write(const struct runtime *rt, const struct site_options *options,
                           const struct site_subject *subject);
