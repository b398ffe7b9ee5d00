#include "covfold/project/git.h"

#include "covfold/base/files.h"
#include "covfold/base/path.h"
#include "covfold/project/callback.h"

bool git_run(const struct runtime *rt, const char *directory, const char *const words[],
             struct reply *reply)
{
    /* A hook is given the last three, which would lead git astray in any other directory. */
    static const char *const settings[] = {
        "LC_ALL=C", "GIT_LITERAL_PATHSPECS=1", "GIT_OPTIONAL_LOCKS=0", "GIT_FLUSH=0",
        "GIT_DIR",  "GIT_WORK_TREE",           "GIT_INDEX_FILE",       NULL,
    };

    return process_run(rt, &(struct launch){ (char *const *)words, directory, settings }, SPAN(""),
                       reply);
}

char *git_answer(const struct runtime *rt, const char *directory, const char *const words[])
{
    struct reply reply = { 0 };
    char *answer = git_run(rt, directory, words, &reply) ? xspandup(reply_line(&reply)) : NULL;

    reply_free(&reply);
    return answer;
}

char *repository_around(struct span directory)
{
    for (; !directory_has(directory, ".git"); directory = path_directory(directory))
        if (directory.size <= 1)
            return NULL;
    return xspandup(directory);
}

char *git_head(const struct runtime *rt, const char *directory)
{
    return git_answer(rt, directory, GIT("rev-parse", "--verify", "--quiet", "HEAD"));
}
