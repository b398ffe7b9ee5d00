/* path.h - source paths as text. Nothing here looks at the file system. */
#pragma once

#include "covfold/base/buffer.h"
#include "covfold/base/memory.h"

/* Replaces `out` by `path` with '/' for '\', and without ".", ".." and "//" where they can go. */
void path_normalise(struct buffer *out, struct span path);
/* The same for `path` as seen from `base`. */
void path_resolve(struct buffer *out, struct span base, struct span path);

/* Replaces `out` by `text` with each %XX decoded. `text` may lie within `out`. */
void percent_decode(struct buffer *out, const char *text);
/* Whether it is a file: URI; and replaces one by its path, leaving anything else alone. */
bool path_is_uri(struct span path);
void path_decode_uri(struct buffer *path);
/* Makes it fit a tracefile: on one line, not empty, and with no space at its end. */
void path_make_writable(struct buffer *path);
/* Appends the form in which equal paths have equal bytes: in lower case, with `any_case`. */
void path_add_key(struct buffer *out, struct span path, bool any_case);

/* The rest take normalised paths. A drive letter makes one absolute too. */
bool path_is_absolute(struct span path);
/* What is before the last '/': empty if there is none, and "/" at the root. */
struct span path_directory(struct span path);
struct span path_base_name(struct span path);
/* Whether `path` lies below `directory`. If so, `relative` is the rest. */
bool path_is_below(struct span path, struct span directory, struct span *relative);
bool path_is_below_any(const char *path, const struct strings *directories);

/* Whether one of the shell's patterns, which end with NULL, fits the name. */
bool name_fits_any(struct span name, const char *const *patterns);

enum pattern_flag {
    PATTERN_ANYWHERE = 1, /* may match a part of the path, as in lcov 2 */
    PATTERN_ANY_CASE = 2,
};

/* '*' is any run of bytes, '/' included, and '?' any one byte. */
bool path_matches(struct span pattern, struct span path, unsigned flags);
