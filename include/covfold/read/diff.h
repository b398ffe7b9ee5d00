/* diff.h - reads a unified diff, git's or plain, as the line numbers that it changes. */
#pragma once

#include "covfold/project/diff_paths.h"

/* The old lines from `old_start` up to `old_end` give way to the new ones. Either may be none, and
 * an end of UINT32_MAX stands for the file's. */
struct edit {
    uint32_t old_start, old_end;
    uint32_t new_start, new_end;
};

enum diff_side { DIFF_OLD, DIFF_NEW, DIFF_SIDES };

enum diff_kind {
    DIFF_TEXT,
    DIFF_BINARY,   /* to the program that made the diff */
    DIFF_UNLISTED, /* a file or directory that it did not compare, as after "Only in" */
    DIFF_LINK,
    DIFF_SUBMODULE,
};

struct diff_file {
    /* Normalised, and without git's "a/" and "b/". NULL where the file does not exist. */
    const char *path[DIFF_SIDES];
    bool may_have_prefix; /* the first directory may only name a tree, as after `diff -r a b` */
    bool is_untracked;    /* by git; only diff_since() tells */
    enum diff_kind kind;
    VEC(struct edit) edits;               /* in order */
    struct shown_lines lines[DIFF_SIDES]; /* those deleted or added, and the context */
    struct buffer deleted;                /* the text of the first, each with an LF */
};

/* No new path occurs twice. All zeros is an empty diff. */
struct diff {
    VEC(struct diff_file) files;
    struct arena paths;
    uint64_t unexplained_line; /* the first remark of `diff -r` that is not understood, or 0 */
    bool is_of_tree; /* covfold made it: it ends at the working tree, and names files from its
                        repository */
};

/* These report what is wrong and return whether the run goes on. diff_free() follows either way. */
MUST_CHECK bool diff_read(struct diag *diag, const char *path, struct diff *diff);
MUST_CHECK bool diff_parse(struct diag *diag, struct span text, const char *name,
                           struct diff *diff);
/* The diff from where HEAD left `revision` to the working tree, untracked files included. */
MUST_CHECK bool diff_since(const struct runtime *rt, const char *repository, const char *revision,
                           struct diff *diff);
/* The diff between two directories of `parent`, with renames. */
MUST_CHECK bool diff_directories(const struct runtime *rt, const char *parent, const char *old,
                                 const char *new, struct diff *diff);
void diff_free(struct diff *diff);

/* The rest take NULL for a file that the diff leaves alone. */

/* Turns an old line number into today's. Returns false if the line is gone. */
bool diff_move_line(const struct diff_file *file, uint32_t *line);
/* Whether one of today's lines is added or changed. */
bool diff_adds_line(const struct diff_file *file, uint32_t line);
/* Replaces `old` by the text that the diff starts from, if it leaves `text`. Each line of that ends
 * with LF. */
void diff_undo(const struct diff_file *file, struct span text, struct buffer *old);
