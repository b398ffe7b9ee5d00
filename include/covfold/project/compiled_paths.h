/* compiled_paths.h - which file a path in a compiler's notes means. Each is looked for on its own,
 * since prefix maps and #line directives give one object paths that start in different places. */
#pragma once

#include "covfold/base/buffer.h"
#include "covfold/base/memory.h"

/* Replaces `out` by the normalised path that `source` is from `base`, and returns whether there is
 * such a file. A ".." after a link leads where the system takes it. */
bool compiled_path_from(struct buffer *out, struct span base, const char *source);

/* For a relative `source`: tries the directories of `near` in turn, and then those above each.
 * Returns whether one has it, and leaves `out` alone if none has. */
bool compiled_path_search(struct buffer *out, const struct strings *near, const char *source);
