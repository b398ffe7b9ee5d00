/* filtered_file.h - one file on its way through the filters.
 * Each filter removes records from `kept`; what is gone from there then goes from every test. */
#pragma once

#include "../prune.h"
#include "covfold/source/structure.h"
#include "covfold/transform/filters.h"
#include "patterns.h"

struct filtered_file {
    struct diag *diag;
    const struct filter_options *options;
    struct file *file;
    struct section kept;          /* at first file_records() */
    const struct outline *text;   /* NULL if it was not needed, or cannot be read */
    const struct structure *code; /* of `text`; NULL too if the file is not C or C++ */
    bool derive_end_lines;
};

/* Drops records, and notes in the file that the lines are not meant to count. */
static inline void filter_exclude(struct filtered_file *target, const struct line_set *lines,
                                  enum reach reach)
{
    section_drop(&target->kept, lines, reach);
    if (reach >= DROP_LINES)
        line_set_join(&target->file->excluded, lines);
}

/* branches.c */
void filter_exceptions(struct filtered_file *target, const struct line_set *only_on /* or NULL */);
void filter_orphans(struct filtered_file *target);
void filter_unconditional_branches(struct filtered_file *target); /* needs `code` */
void filter_repeated_conditions(struct filtered_file *target);

/* functions.c */
void filter_erased_functions(struct filtered_file *target, const struct patterns *names);
void filter_trivial_functions(struct filtered_file *target); /* needs `code` */

/* gcovr_markers.c */
void filter_gcovr_marked(struct filtered_file *target, struct span source);

/* tests.c, for Rust */
void filter_tests(struct filtered_file *target, const struct sources *sources, struct span source);

/* lines.c. All but the first need `text`. */
void filter_marked(struct filtered_file *target, const struct line_set marked[MARKERS]);
void filter_omitted_lines(struct filtered_file *target, const struct patterns *patterns);
/* Warns of such records if it is not asked to drop them. */
void filter_beyond_end(struct filtered_file *target);
/* The blank, brace, directive and initializer filters, as far as they are on. */
void filter_noncode_lines(struct filtered_file *target);
