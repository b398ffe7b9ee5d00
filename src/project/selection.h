/* selection.h - --substitute, --include and --exclude. Safe on any thread. */
#pragma once

#include "covfold/project/project.h"

struct selection;

/* Borrows its arguments. Reports a bad substitution and returns NULL. */
struct selection *selection_new(const struct path_options *options, struct diag *diag);
/* Accepts NULL. */
void selection_free(struct selection *selection);

void selection_substitute(struct selection *selection, struct buffer *path);
/* A pattern may match either of a file's two names. */
bool selection_keeps(struct selection *selection, const char *written, const char *name);
/* These two are for a file that no input names. */
bool selection_excludes(struct selection *selection, const struct file_identity *file);
bool selection_would_keep(struct selection *selection, const struct file_identity *file);

void selection_warn_unused(const struct selection *selection);
