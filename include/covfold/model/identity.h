/* identity.h - which file a path in an input means. project/project.h finds that out. */
#pragma once

#include "covfold/base/buffer.h"
#include "covfold/base/name.h"

/* The place and the spelling of a section's source path. */
struct section_origin {
    /* As written: a path, a file: URI, a Go import path, or a JVM package's directories and a
     * file name. */
    struct span path;
    struct span test;  /* as written: it is cut at a comma, and punctuation becomes '_' */
    const char *input; /* its path, which tells where a relative `path` starts */
    /* Directories of which one has `path`, as Cobertura lists them; may be NULL. */
    const struct strings *roots;
    /* For a JVM package: the name of its module, or "" if that is not told. Otherwise NULL. */
    const char *module;
    const struct file_identity *identity; /* in place of all look-ups, if it is known already */
};

/* Replaces `spelling` by the origin's path: below the root of that index, if there is one. */
void origin_spell(const struct section_origin *origin, size_t root, struct buffer *spelling);

/* All its paths are normalised. It never changes, and lasts as long as the project. */
struct file_identity {
    struct name key;      /* equal for the paths that are merged, and only for those */
    const char *location; /* absolute, with the links that exist here followed */
    const char *from_top; /* absolute for a file outside the top */
    const char *source;   /* what sources_read() finds the text by */
    const char *root;     /* where the path starts, if it is relative and that is known */
    bool exists;
    bool is_relative; /* as the input wrote it */
    bool is_copied;   /* the input lies beside a copy of this file */
};
