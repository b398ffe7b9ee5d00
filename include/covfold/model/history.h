/* history.h - the builds of a history file, which has a line of JSON for each. */
#pragma once

#include "covfold/base/buffer.h"
#include "covfold/model/coverage.h"

enum { HISTORY_SCHEMA = 1 };

struct build {
    int64_t time;
    const char *commit, *label; /* either may be empty */
    struct totals totals;
    struct totals mark; /* the ratchet's, once this build has run */
    bool has_dropped;   /* it failed --fail-on-drop */
};

struct history_line {
    struct span text;
    uint64_t number;
    struct build build;
    bool is_known; /* its schema is; otherwise it is only kept */
};

/* The lines of the files directly in a directory, whose name is from the top and ends with '/'. */
struct directory_lines {
    const char *name;
    struct ratio lines;
};

typedef VEC(struct directory_lines) directory_list;

struct history {
    VEC(struct history_line) lines;
    struct build today;
    size_t place; /* today's among `lines`: that of its label, or else their count */
    const struct build *previous; /* the last before that place, or NULL */
    directory_list directories;   /* of `previous`, by name */
    struct buffer text;
    struct arena arena;
};

/* Its label, or else the start of its commit, or else its day. */
void build_add_name(struct buffer *out, const struct build *build);

/* The previous build's lines in a directory, and `with_nested` in those below it. */
struct ratio history_lines_in(const struct history *history, struct span directory,
                              bool with_nested);

int directory_lines_compare(const void *a, const void *b);

/* Accepts NULL. */
void history_free(struct history *history);
