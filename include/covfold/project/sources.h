/* sources.h - reads source files. Safe on any thread. */
#pragma once

#include "covfold/base/buffer.h"
#include "covfold/base/runtime.h"
#include "covfold/model/identity.h"

struct source_options {
    struct strings roots; /* where relative paths are looked up, before the working directory */
    bool confine;         /* read nothing outside the roots (the working directory if none) */
};

struct sources;

/* Reports a root that is not a directory and returns NULL. */
struct sources *sources_new(const struct source_options *options, const struct runtime *rt);
/* Accepts NULL. */
void sources_free(struct sources *sources);

/* Absolute and without links: the roots, or else the working directory. The first is the top. */
const struct strings *sources_roots(const struct sources *sources);
const char *sources_root(const struct sources *sources);
/* The root of the git repository around the top, or else the top. */
const char *sources_repository(const struct sources *sources);
/* The roots, and the repositories around them. */
const struct strings *sources_project(const struct sources *sources);

/* Replaces `text` by the regular file at `path`, such as a file's location, less its byte-order
 * mark. Returns NULL, or why it cannot be read; whether that deserves a warning is for the caller.
 */
const char *sources_read(const struct sources *sources, const char *path, struct buffer *text);
/* The same for a file such as go.mod, which no output may then replace. */
const char *sources_read_manifest(const struct sources *sources, const char *path,
                                  struct buffer *text);
/* The same for text that an output is to quote. It refuses what may be no source, since a tracefile
 * can name any file. With `as_bytes`, the bytes are as they are on disk. */
const char *sources_read_to_publish(const struct sources *sources, const struct file_identity *file,
                                    bool as_bytes, struct buffer *text);
/* Returns false, with a count of 0, if the source cannot be read. */
bool sources_count_lines(const struct sources *sources, const char *path, uint64_t *count);
