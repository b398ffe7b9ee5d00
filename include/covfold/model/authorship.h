/* authorship.h - who last changed each line of a source, and when. */
#pragma once

#include "covfold/base/buffer.h"
#include "covfold/model/coverage.h"

#define NOT_COMMITTED "Not committed yet"

struct commit {
    const char *id; /* empty if the line is not committed */
    const char *author, *full_name;
    int64_t time; /* seconds since 1970 */
    int64_t zone; /* the author's, in seconds east of UTC */
};

/* NULL if that is not known. */
static inline const struct commit *commit_of_line(const struct file *file, uint32_t line)
{
    return line > 0 && line <= file->commits.count ? file->commits.items[line - 1] : NULL;
}

/* Whole days. A commit from the future is new. */
static inline uint64_t commit_age(const struct commit *commit, int64_t now)
{
    enum { DAY = 24 * 60 * 60 };

    return (uint64_t)MAX(now - commit->time, 0) / DAY;
}
