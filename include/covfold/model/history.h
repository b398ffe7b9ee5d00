/* history.h - the builds of a history file, which has a line of JSON for each. */
#pragma once

#include "covfold/base/buffer.h"
#include "covfold/model/coverage.h"

enum { HISTORY_SCHEMA = 1, MOST_HISTORY_STEPS = 5 };

/* The lines of the files directly in a directory, whose name is absolute and ends with '/'. */
struct directory_lines {
    const char *name;
    struct ratio lines;
};

typedef VEC(struct directory_lines) directory_list;

struct build {
    int64_t time;
    const char *commit, *label; /* either may be empty */
    const char *top;            /* an earlier build's may be empty */
    struct totals totals;
    struct totals mark; /* the ratchet's, once this build has run */
    bool has_dropped;   /* it failed --fail-on-drop */
    /* By name. They are read only for the previous build, and for those of `falls` and `rises`. */
    directory_list directories;
};

struct history_line {
    struct span text;
    uint64_t number;
    struct build build;
    bool is_known; /* its schema is; otherwise it is only kept */
};

/* From one build to the next. */
struct history_step {
    const struct build *before, *after;
    double points; /* by which the rate of lines rose */
};

typedef VEC(struct history_step) step_list;

struct history {
    VEC(struct history_line) lines;
    struct build today;
    size_t place; /* today's among `lines`: that of its label, or else their count */
    VEC(const struct build *) builds; /* the known ones, oldest first, with today's in its place */
    const struct build *previous;     /* the last before that place, or NULL */
    step_list falls, rises;           /* the largest, and those first */
    struct buffer text;
    struct arena arena;
};

/* Its label, or else the start of its commit, or else its day. */
void build_add_name(struct buffer *out, const struct build *build);
/* Its lines in a directory, and `with_nested` in those below it. */
struct ratio build_lines_in(const struct build *build, struct span directory, bool with_nested);

/* Sets `place`, `builds`, `previous`, `falls` and `rises`, once `lines` and `today` are there. */
void history_arrange(struct history *history);
/* Whether the build is one of those whose directories are needed. */
bool history_compares(const struct history *history, const struct build *build);

/* Appends a directory, whose name is from the top or absolute. One that has moved with the top gets
 * today's place, so today's directories come first. */
void history_add_directory(struct history *history, struct build *build, struct span name,
                           struct ratio lines);
/* Call it after that: sorts the build's directories, and joins those of one name. */
void build_sort_directories(struct build *build);
/* Gives today's build the directories of the coverage. */
void history_add_todays_directories(struct history *history, const struct coverage *coverage);

/* From today's top, unless it is outside. */
struct span history_directory_name(const struct history *history, const char *directory);

/* Accepts NULL. */
void history_free(struct history *history);
