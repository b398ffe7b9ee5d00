/* git_diff.c - has git make a diff. Its options leave no say to the user's settings or attributes.
 */
#include "covfold/read/diff.h"

#include "covfold/base/files.h"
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
    char *failure = git_failure(reply);

    diag_fail(rt->diag, NOWHERE, "cannot %s: git %s%s", task, failure,
              strstr(failure, "safe.directory") ? "" : cure);
    free(failure);
    return false;
}

/* Their lines are not read, since most are no sources. A name that ends in '/' is a repository. */
static void add_untracked(struct diff *diff, const char *repository, struct span names)
{
    for (struct span name; span_take_field(&names, '\0', &name);) {
        char *location = xformat("%s/%.*s", repository, SPAN_ARG(name));
        struct diff_file file = { .is_untracked = true };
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
                       struct diff *diff);

/* The commit of the submodule that `base` has, or the empty tree for a new one. NULL if
 * the submodule does not have it. The caller frees it. */
static char *base_of_submodule(const struct runtime *rt, const char *repository, const char *base,
                               const struct diff_file *submodule, const char *directory)
{
    if (!directory_has(span_of(directory), ".git"))
        return NULL;
    if (!submodule->path[DIFF_OLD])
        return git_answer(rt, SEVERITY_WARNING, directory,
                          GIT("hash-object", "-t", "tree", "/dev/null"));
    char *name = xformat("%s:%s", base, submodule->path[DIFF_OLD]);
    char *commit =
        git_answer(rt, SEVERITY_WARNING, repository, GIT("rev-parse", "--verify", "--quiet", name));
    char *is_there =
        commit ? git_answer(rt, SEVERITY_WARNING, directory, GIT("cat-file", "-e", commit)) : NULL;

    free(name);
    free(is_there ? is_there : commit);
    return is_there ? commit : NULL;
}

static void move_files(struct diff *into, struct diff *from, const struct diff_file *submodule)
{
    for (size_t i = 0; i < from->files.count; i++) {
        struct diff_file file = from->files.items[i];

        for (enum diff_side side = 0; side < DIFF_SIDES; side++) {
            char *path =
                file.path[side] ? xformat("%s/%s", submodule->path[side], file.path[side]) : NULL;

            file.path[side] = path ? arena_copy(&into->paths, span_of(path)) : NULL;
            free(path);
        }
        VEC_PUSH(into->files, file);
    }
    from->files.count = 0;
}

/* Puts each one's own diff in its place, since `--submodule=diff` would not keep to the form. */
static bool expand_submodules(const struct runtime *rt, const char *repository, const char *base,
                              struct diff *diff)
{
    for (size_t i = diff->files.count; i-- > 0 && !diag_stopped(rt->diag);) {
        struct diff_file submodule = diff->files.items[i];

        if (submodule.kind != DIFF_SUBMODULE || !submodule.path[DIFF_NEW])
            continue;
        char *directory = xformat("%s/%s", repository, submodule.path[DIFF_NEW]);
        char *own_base = base_of_submodule(rt, repository, base, &submodule, directory);
        struct diff own = { 0 };

        if (own_base && read_since(rt, directory, own_base, &own)) {
            diff->files.items[i] = diff->files.items[--diff->files.count];
            move_files(diff, &own, &submodule);
            VEC_PUSH(own.files, submodule); /* to be freed with it */
        }
        diff_free(&own);
        free(own_base);
        free(directory);
    }
    return !diag_stopped(rt->diag);
}

static bool read_since(const struct runtime *rt, const char *repository, const char *base,
                       struct diff *diff)
{
    struct reply reply = { 0 };
    bool going = git_run(rt, repository,
                         GIT("diff-index", FIXED_FORM, "--submodule=short",
                             "--ignore-submodules=none", base, "--"),
                         &reply)
                     ? diff_parse(rt->diag, buffer_span(&reply.output), "git's diff", diff)
                     : report(rt, "make the diff for --since", &reply, "");

    going =
        going && expand_submodules(rt, repository, base, diff) &&
        (git_run(rt, repository, GIT("ls-files", "--others", "--exclude-standard", "-z"), &reply) ||
         report(rt, "list the untracked files for --since", &reply, ""));
    if (going)
        add_untracked(diff, repository, buffer_span(&reply.output));
    diff->is_of_tree = true;
    reply_free(&reply);
    return going;
}

bool diff_since(const struct runtime *rt, const char *repository, const char *revision,
                struct diff *diff)
{
    struct reply reply = { 0 };
    bool going =
        git_run(rt, repository, GIT("merge-base", "--end-of-options", revision, "HEAD"), &reply);
    char *base = xspandup(span_trim(buffer_span(&reply.output)));
    char *task = xformat("find where HEAD left '%s'", revision);

    going = going ? read_since(rt, repository, base, diff)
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
