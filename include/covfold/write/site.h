/* site.h - writes the static HTML site. */
#pragma once

#include "covfold/write/outputs.h"

/* Rates from `high` up are good, and those below `medium` are poor. */
struct rate_limits {
    double medium, high;
};

/* Start from site_defaults(). The comments name genhtml's options. */
struct site_options {
    const char *title;
    const char *template_directory;
    struct strings prefixes; /* --prefix; if none, genhtml's rule finds one */
    bool no_prefix;
    enum site_layout { LAYOUT_TREE, LAYOUT_TWO_LEVELS, LAYOUT_FLAT } layout;
    bool genhtml_titles; /* "LCOV - TITLE", and every page at genhtml's address */
    bool show_tests;     /* --show-details */
    bool legend;
    bool no_sort;
    bool no_source;         /* --no-sourceview */
    bool clean;             /* also remove the pages of sources that have gone */
    bool replaces_any_file; /* as genhtml does; otherwise only those that covfold wrote */
    bool dark;
    bool show_missed;     /* --missed */
    bool show_proportion; /* of each function's lines that ran */
    bool hide_instances;  /* --suppress-aliases */
    bool simplified_colors;
    bool show_zero_columns;
    enum shown_authors { AUTHORS_ALL, AUTHORS_WITH_GAPS, AUTHORS_NONE } authors; /* --show-owners */
    enum authored_lines {
        AUTHORED_GAPS,
        AUTHORED_CODE,
        AUTHORED_ALL
    } authored_lines;           /* --show-noncode */
    const char *source_charset; /* NULL for UTF-8 */
    unsigned tab_size;          /* --num-spaces */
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

/* Visits the directories that the site has pages for, under their names there. */
void site_each_directory(const struct output_subject *subject,
                         void (*visit)(void *context, struct span name,
                                       const struct file *const *files, size_t count),
                         void *context);
