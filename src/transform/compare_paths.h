/* compare_paths.h - finds the measured files that a diff's paths stand for. */
#pragma once

#include "covfold/transform/compare.h"

struct path_matches {
    /* For each of the diff's files, an index into the coverage's files, or NO_FILE. */
    size_t *files;
    size_t named, found; /* how many paths that side has, and how many were matched */
    /* A path that was not matched, although it looks like measured code; or NULL. */
    const char *doubtful;
};

#define NO_FILE SIZE_MAX

/* Matches the diff's old paths in the baseline, or its new ones in today's coverage.
 * The caller frees `files`. */
struct path_matches match_diff_paths(struct diag *diag, const struct comparison *comparison,
                                     enum diff_side side);
