/* identity.h - which file a path in an input means. project/project.h finds that out. */
#pragma once

#include "covfold/base/name.h"
#include "covfold/base/path.h"

/* It depends on no other input, never changes, and lasts as long as the project. Its paths are
 * normalised, but for `spelling`. */
struct file_identity {
    struct name key;             /* equal for the paths that are merged, and only for those */
    const char *written;         /* as the input has it, after --substitute */
    const char *location;        /* absolute, with the links that exist here followed */
    const char *from_top;        /* absolute for a file outside the top */
    const char *from_repository; /* as code hosts name it; the same without a repository */
    const char *spelling;        /* what a tracefile calls it */
    bool exists;
    bool is_c; /* C, C++ or their kin, where a name is one function's in a file */
    bool is_rust;
    bool is_excluded; /* by a pattern, so the records of this path are dropped */
};

/* Whether its place is below the top, and it is not there. */
static inline bool identity_is_deleted(const struct file_identity *file)
{
    return !file->exists && !path_is_absolute(span_of(file->from_top));
}

typedef VEC(const struct file_identity *) identity_list;

/* For sorting such a list by the names from the top. */
static inline int identity_compare(const void *a, const void *b)
{
    return strcmp((*(const struct file_identity *const *)a)->from_top,
                  (*(const struct file_identity *const *)b)->from_top);
}
