#include "covfold/project/git.h"

bool git_run(const struct runtime *rt, const char *directory, const char *const words[],
             struct span input, struct reply *reply)
{
    /* A hook is given the last three, which would lead git astray in any other directory. */
    static const char *const settings[] = {
        "LC_ALL=C", "GIT_LITERAL_PATHSPECS=1", "GIT_OPTIONAL_LOCKS=0", "GIT_FLUSH=0",
        "GIT_DIR",  "GIT_WORK_TREE",           "GIT_INDEX_FILE",       NULL,
    };
    VEC(char *) argv = { 0 };

    VEC_PUSH(argv, (char *)"git");
    for (; *words; words++)
        VEC_PUSH(argv, (char *)*words);
    VEC_PUSH(argv, NULL);
    bool succeeded =
        process_run(rt, &(struct launch){ argv.items, directory, settings }, input, reply);

    free(argv.items);
    return succeeded;
}

char *git_answer(const struct runtime *rt, const char *directory, const char *const words[])
{
    struct reply reply = { 0 };
    char *answer = NULL;

    if (git_run(rt, directory, words, SPAN(""), &reply)) {
        struct span rest = buffer_span(&reply.output), line = rest;

        span_take_field(&rest, '\n', &line);
        answer = xspandup(line);
    }
    reply_free(&reply);
    return answer;
}

char *git_head(const struct runtime *rt, const char *directory)
{
    return git_answer(rt, directory, GIT("rev-parse", "--verify", "--quiet", "HEAD"));
}
