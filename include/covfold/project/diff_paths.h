/* diff_paths.h - finds the measured files that a diff's paths stand for. */
#pragma once

#include "covfold/project/project.h"
#include "covfold/project/shown_lines.h"

enum placement {
    PLACED,     /* `file` measures it */
    LEFT_OUT,   /* an input names it, but no record of it is kept */
    UNMEASURED, /* no input names it */
    AMBIGUOUS,  /* it may be one of `candidates` */
};

struct diff_path {
    /* Given. */
    const char *path;     /* normalised; NULL to pass this one over */
    bool may_have_prefix; /* its first directory may only name a tree */
    bool may_be_directory;
    enum { START_UNKNOWN, START_AT_TOP, START_AT_REPOSITORY } start; /* alike for all of a list */
    struct shown_lines lines;

    /* Found. */
    enum placement placement;
    const struct file_identity *place; /* in the tree, whether measured or not */
    const char *source; /* where its text is, even if it was measured elsewhere; or NULL */
    const struct file *file;
    const struct file *candidates[2]; /* the second may be NULL */
    bool ends_with_candidate;         /* as it does if the input's paths start further down */
    bool is_in_tree;                  /* it exists, in a tree that measured files belong to */
    bool holds_files;                 /* it is a directory of measured files */
};

/* Completes each of `paths`. With `by_base_name`, the only file of that name is a last resort. */
void project_place_diff(struct project *project, const struct coverage *coverage,
                        struct diff_path *paths, size_t count, bool by_base_name);

/* For the old side of a diff. No directory has a file that is gone, so a relative path to it has no
 * known start, and its end must do. */
static inline const struct file *old_file_at(const struct diff_path *path)
{
    return path->ends_with_candidate && !path->is_in_tree ? path->candidates[0] : path->file;
}
