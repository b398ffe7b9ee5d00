/* diff_paths.h - finds the measured files that a diff's paths stand for. */
#pragma once

#include "covfold/project/project.h"

/* A line of a file as a diff shows it. */
struct shown_line {
    uint32_t number;
    uint32_t hash;
};

/* Passes over white space and all but ASCII, which change on the way through mail and git. */
uint32_t shown_line_hash(struct span text);

struct diff_path {
    /* Given. */
    const char *path;               /* normalised; NULL to pass this one over */
    bool may_have_prefix;           /* its first directory may only name a tree */
    const struct shown_line *lines; /* in order */
    size_t line_count;

    /* Found. */
    const struct file_identity *place; /* in the tree, whether measured or not */
    const struct file *file;           /* NULL if it is not measured, or may not be */
    bool is_left_out;                  /* an input names it, but no record of it is kept */
    bool is_in_tree;                   /* it exists, in a tree that measured files belong to */
    bool holds_files;                  /* it is a directory of measured files */
    uint32_t changed_line; /* the first of `lines` that the measured file does not have */
    /* Without a `file`: measured ones that it may be. */
    const struct file *candidates[2];
    bool ends_with_candidate; /* as it does if the input's paths start further down */
};

/* Completes each of `paths`. With `by_base_name`, the only file of that name is a last resort. */
void project_place_diff(struct project *project, const struct coverage *coverage,
                        struct diff_path *paths, size_t count, bool by_base_name);

/* For the old side of a diff. No directory has a file that is gone, so a relative path to it has no
 * known start, and its end must do. */
static inline const struct file *old_file_at(const struct diff_path *path)
{
    return !path->file && path->ends_with_candidate && !path->is_in_tree ? path->candidates[0]
                                                                         : path->file;
}
