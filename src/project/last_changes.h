/* last_changes.h - which commit last changed each file, from one `git log`. Each `git blame` walks
 * the history anew, and this spares it the way there, or all of it. */
#pragma once

#include "covfold/base/name.h"
#include "covfold/base/process.h"
#include "covfold/project/sources.h"

struct last_change {
    struct name path; /* absolute */
    struct span blob; /* the text that it left */
    const char *commit;
    /* If that commit made the file from nothing: what `git blame --incremental` would say. */
    const char *blame;
};

/* All zeros is an empty one. */
struct last_changes {
    struct name_set files;
    struct arena arena;
    struct reply reply;
};

/* Of the latest `commits` on the line of first parents. Reports nothing: if git fails, there are
 * none. */
void last_changes_read(struct last_changes *changes, const struct runtime *rt,
                       const char *repository, size_t commits);
/* NULL unless the file has that text still, and is in no inner repository. Safe on any thread. */
const struct last_change *last_change_of(const struct last_changes *changes,
                                         const struct sources *sources, const char *path);
void last_changes_free(struct last_changes *changes);
