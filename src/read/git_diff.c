/* git_diff.c - has git make a diff. Its options leave no say to the user's settings or attributes.
 */
#include "covfold/read/diff.h"

#include <sys/stat.h>

#include "covfold/project/git.h"

/* The histogram algorithm seldom pairs a "return 0;" with one of another function. */
#define FIXED_FORM                                                                                 \
    "--patch", "--unified=0", "--inter-hunk-context=0", "--histogram", "--find-renames", "-l0",    \
        "--text", "--ignore-cr-at-eol", "--no-color", "--no-ext-diff", "--no-textconv",            \
        "--src-prefix=a/", "--dst-prefix=b/", "-O/dev/null"

/* Reports how git has failed, and returns false. */
static bool report(const struct runtime *rt, const char *task, const struct reply *reply,
                   const char *cure)
{
    char *failure = reply_failure(reply);

    diag_fail(rt->diag, NOWHERE, "cannot %s: git %s%s", task, failure, cure);
    free(failure);
    return false;
}

/* Their lines are not read, since most are no sources. A name that ends in '/' is a repository. */
static void add_untracked(struct diff *diff, const char *repository, struct span names)
{
    for (struct span name; span_take_field(&names, '\0', &name);) {
        char *location = xformat("%s/%.*s", repository, SPAN_ARG(name));
        struct diff_file file = { 0 };
        struct stat status;

        if (lstat(location, &status) == 0 && S_ISREG(status.st_mode)) {
            file.path[DIFF_NEW] = arena_copy(&diff->paths, name);
            VEC_PUSH(file.edits, (struct edit){ 1, 1, 1, UINT32_MAX });
            VEC_PUSH(diff->files, file);
        }
        free(location);
    }
}

static bool read_since(const struct runtime *rt, const char *repository, const char *base,
                       struct reply *reply, struct diff *diff)
{
    if (!git_run(rt, repository,
                 GIT("diff-index", FIXED_FORM, "--submodule=diff", "--ignore-submodules=untracked",
                     base, "--"),
                 reply))
        return report(rt, "make the diff for --since", reply, "");
    if (!diff_parse(rt->diag, buffer_span(&reply->output), "git's diff", diff))
        return false;
    if (!git_run(rt, repository, GIT("ls-files", "--others", "--exclude-standard", "-z"), reply))
        return report(rt, "list the untracked files for --since", reply, "");
    add_untracked(diff, repository, buffer_span(&reply->output));
    diff->is_of_tree = true;
    return true;
}

bool diff_since(const struct runtime *rt, const char *repository, const char *revision,
                struct diff *diff)
{
    struct reply reply = { 0 };
    bool going =
        git_run(rt, repository, GIT("merge-base", "--end-of-options", revision, "HEAD"), &reply);
    char *base = xspandup(span_trim(buffer_span(&reply.output)));
    char *task = xformat("find where HEAD left '%s'", revision);

    going = going ? read_since(rt, repository, base, &reply, diff)
                  : report(rt, task, &reply,
                           "; --since needs a git checkout that has both and the history between "
                           "them, which a shallow clone may lack");
    free(task);
    free(base);
    reply_free(&reply);
    return going;
}

bool diff_directories(const struct runtime *rt, const char *parent, const char *old,
                      const char *new, struct diff *diff)
{
    struct reply reply = { 0 };
    bool has_run = git_run(rt, parent, GIT("diff", "--no-index", FIXED_FORM, old, new), &reply) ||
                   (reply.status == 1 && reply.output.size > 0); /* they differ */
    bool going = has_run ? diff_parse(rt->diag, buffer_span(&reply.output), "git's diff", diff)
                         : report(rt, "compare the sources", &reply, "");

    reply_free(&reply);
    return going;
}
