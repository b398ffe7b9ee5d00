/* git.h - asks git about the repository that holds a directory. Safe on any thread. */
#pragma once

#include "covfold/base/process.h"

/* The words of a git command, such as GIT("rev-parse", "HEAD"). */
#define GIT(...) ((const char *const[]){ "git", __VA_ARGS__, NULL })

/* Runs git in `directory`, as process_run() does. It speaks English, takes paths literally, and
 * writes nothing to the repository. */
bool git_run(const struct runtime *rt, const char *directory, const char *const words[],
             struct reply *reply);

/* The first line that git prints, or NULL if it fails in any way. The caller frees it. */
char *git_answer(const struct runtime *rt, const char *directory, const char *const words[]);

/* The nearest directory, from an absolute one up, that has a .git; or NULL. git is not run. The
 * caller frees it. */
char *repository_around(struct span directory);

/* The full id of the current commit; NULL without git, a repository or a commit. The caller frees
 * it. */
char *git_head(const struct runtime *rt, const char *directory);

/* Replaces `text` by the version of the file at `location` that has this fingerprint. Returns
 * whether the repository around it has one. The file need not exist any more. */
bool git_find_text(const struct runtime *rt, const char *location, const char *fingerprint,
                   struct buffer *text);

/* Removes the absolute paths that the repository ignores; none if it is no repository. */
void git_drop_ignored(const struct runtime *rt, const char *repository, struct strings *paths);
