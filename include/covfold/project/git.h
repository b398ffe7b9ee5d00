/* git.h - asks git about the repository that holds a directory. Safe on any thread. */
#pragma once

#include "covfold/base/process.h"

/* The words of a git command, such as GIT("rev-parse", "HEAD"). They overrule those of the user's
 * settings that would change an answer. */
#define GIT(...)                                                                                   \
    ((const char *const[]){ "git", "-c", "i18n.logOutputEncoding=UTF-8", "-c",                     \
                            "blame.showRoot=false", "-c", "diff.indentHeuristic=true", "-c",       \
                            "diff.autoRefreshIndex=true", __VA_ARGS__, NULL })

/* Runs git in `directory`, as process_run() does. It speaks English, takes paths literally, and
 * writes nothing to the repository. */
bool git_run(const struct runtime *rt, const char *directory, const char *const words[],
             struct reply *reply);

/* Whether git ran, and gave up for another reason than that there is no repository: it may be
 * another user's, or damaged, or have a bad setting. Status 1 is only the answer "no". */
bool git_has_refused(const struct reply *reply);
/* As reply_failure(), with git's advice on safe.directory if it gave any. */
char *git_failure(const struct reply *reply);

/* As git_run(), but reports a refusal, as a warning or an error of class `utility`. */
bool git_ask(const struct runtime *rt, enum severity severity, const char *directory,
             const char *const words[], struct reply *reply);
/* The first line that git_ask() gets, or NULL if git fails in any way. The caller frees it. */
char *git_answer(const struct runtime *rt, enum severity severity, const char *directory,
                 const char *const words[]);

/* The nearest directory, from an absolute one up, that has a .git; or NULL. git is not run. The
 * caller frees it. */
char *repository_around(struct span directory);

/* Replaces `text` by the version of the file at `location` that has this fingerprint. Returns
 * whether the repository around it has one. The file need not exist any more. */
bool git_find_text(const struct runtime *rt, const char *location, const char *fingerprint,
                   struct buffer *text);

/* Removes the absolute paths that the repository ignores; none if it is no repository. */
void git_drop_ignored(const struct runtime *rt, const char *repository, struct strings *paths);
