/* selection.h - rewrites paths and picks files while they are read. */
#pragma once

#include "covfold/base/buffer.h"
#include "covfold/base/diag.h"

struct selection_options {
    struct strings substitutions; /* applied in order, to the path as written */
    struct strings include;       /* if there are any, a file must match one */
    struct strings exclude;       /* beats `include` */
    bool whole_path;              /* patterns match whole paths only, as in lcov 1.16 */
    bool any_case;
};

struct selection;

/* Borrows its arguments. Reports a bad substitution and returns NULL. */
struct selection *selection_new(const struct selection_options *options, struct diag *diag);
/* Accepts NULL. */
void selection_free(struct selection *selection);

/* An intake's `admit`, with the selection as its context. */
bool selection_admit(void *context, struct buffer *path);

/* Warns of each pattern and substitution that has matched nothing. */
void selection_warn_unused(const struct selection *selection);
/* Appends the normalised paths that were refused, in order, each once. */
void selection_list_refused(const struct selection *selection, struct strings *paths);
