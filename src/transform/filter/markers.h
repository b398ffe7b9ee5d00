/* markers.h - finds the lines that LCOV_EXCL_LINE and its kin mark. */
#pragma once

#include "covfold/base/regex.h"
#include "covfold/model/line_set.h"
#include "covfold/transform/filters.h"

/* Safe on any thread. */
struct markers {
    struct diag *diag;
    bool wanted[MARKERS];
    struct regex *patterns[MARKERS][MARKER_FORMS]; /* NULL for the usual word */
    bool has_patterns;
};

/* Reports a bad pattern and returns false. markers_free() follows either way. */
bool markers_init(struct markers *markers, const struct filter_options *options, struct diag *diag);
void markers_free(struct markers *markers);

/* Fills an empty set for each marker. Warns of starts and stops that do not pair up. */
void markers_find(const struct markers *markers, const char *path, struct span source,
                  struct line_set marked[MARKERS]);
