/* compare.h - sorts today's records into categories, by a diff, a baseline, or both. */
#pragma once

#include "covfold/model/changes.h"
#include "covfold/read/diff.h"
#include "covfold/transform/filters.h"

struct comparison {
    const struct coverage *today;         /* finished and filtered */
    const struct coverage *baseline;      /* finished and not filtered; may be NULL */
    const struct diff *diff;              /* may be NULL */
    const struct filter_options *filters; /* that `today` went through */
    const struct sources *sources;
    struct project *project;
    struct doubts *doubts;     /* so far; may be NULL */
    bool new_file_as_baseline; /* an old file that the baseline lacks has not changed */
    bool by_numbers;           /* as in genhtml, no source is asked what a changed line is */
    bool is_excerpt;           /* today's lines were selected, so no other is gone */
    bool match_base_names;     /* a last resort for the diff's paths */
};

/* The result borrows today's files only. Returns NULL if the run has stopped. */
struct changes *compare(const struct runtime *rt, const struct comparison *comparison);
