/* selection.h - rewrites paths and picks files while they are read. */
#pragma once

#include "covfold/project/project.h"
#include "covfold/project/resolver.h"

struct selection_options {
    struct strings substitutions; /* applied in order, to the path as written */
    struct strings include;       /* if there are any, a file must match one */
    struct strings exclude;       /* beats `include` */
    bool whole_path;              /* patterns match whole paths only, as in lcov 1.16 */
};

struct selection;

/* Borrows its arguments. Reports a bad substitution and returns NULL. */
struct selection *selection_new(const struct selection_options *options, struct project *project,
                                struct resolver *resolver /* or NULL */, struct diag *diag);
/* Accepts NULL. */
void selection_free(struct selection *selection);

/* Has a coverage rewrite, pick and identify its paths by way of the selection. */
void selection_install(struct selection *selection, struct merge_options *merge);

/* Whether the patterns would keep a file that no input names, were it measured. */
bool selection_would_keep(const struct selection *selection, const struct file_identity *file);

/* Warns of each pattern and substitution that has matched nothing. */
void selection_warn_unused(const struct selection *selection);
/* Appends the normalised paths that were refused, in order, each once. */
void selection_list_refused(const struct selection *selection, struct strings *paths);
