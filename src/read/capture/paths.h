/* paths.h - gives the sources of an object their absolute paths, and tells which are external. */
#pragma once

#include "covfold/base/buffer.h"
#include "covfold/read/capture.h"
#include "object.h"

/* `path` as seen from the working directory, in a form that still leads to the same file.
 * The caller frees it. */
char *absolute_file(const char *path);

/* Safe on any thread once it is made. */
struct source_locator {
    const struct capture_options *options;
    char *base;           /* the base directory, absolute, or NULL */
    struct strings roots; /* what is below none of these is external */
};

struct source_locator source_locator_make(const struct capture_options *options,
                                          const struct objects *objects);
void source_locator_free(struct source_locator *locator);

/* Where the relative paths of one object start, as far as that has been needed. Start with zeros.
 */
struct starts {
    const char *base;
    struct strings likely, others;
};

void starts_free(struct starts *starts);

/* Replaces `path` by that of `source`, which is one of the records', and returns false if it is
 * external by lcov's rule. */
bool source_locator_place(const struct source_locator *locator, const struct object *object,
                          struct object_records *records, char *source, struct starts *starts,
                          struct buffer *path);
