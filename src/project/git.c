#include "covfold/project/git.h"

#include "covfold/base/files.h"
#include "covfold/base/name.h"
#include "covfold/base/path.h"
#include "covfold/model/fingerprint.h"
#include "covfold/project/callback.h"

bool git_run(const struct runtime *rt, const char *directory, const char *const words[],
             struct reply *reply)
{
    /* A hook is given GIT_DIR and the next two, which would lead git astray in any other directory.
     */
    static const char *const settings[] = {
        "LC_ALL=C",
        "GIT_LITERAL_PATHSPECS=1",
        "GIT_OPTIONAL_LOCKS=0",
        "GIT_FLUSH=0",
        "GIT_DIR",
        "GIT_WORK_TREE",
        "GIT_INDEX_FILE",
        "GIT_DIFF_OPTS",
        "GIT_GLOB_PATHSPECS",
        "GIT_NOGLOB_PATHSPECS",
        "GIT_ICASE_PATHSPECS",
        NULL,
    };

    return process_run(rt,
                       &(struct launch){ (char *const *)words, directory, .settings = settings },
                       SPAN(""), reply);
}

/* Of a .git file that leads nowhere, as in a copied worktree, git says it without the "(or any". */
bool git_has_refused(const struct reply *reply)
{
    return !reply->unstarted && reply->status != 0 && reply->status != 1 &&
           !span_find(buffer_span(&reply->errors), SPAN("not a git repository (or any"));
}

char *git_failure(const struct reply *reply)
{
    struct span errors = span_trim(buffer_span(&reply->errors));
    const char *cure = span_find(errors, SPAN("git config --global --add safe.directory"));
    char *failure = reply_failure(reply);

    if (!cure)
        return failure;
    char *advice = xformat("%s; if you trust it, run `%.*s`", failure,
                           SPAN_ARG(span_between(cure, span_end(errors))));

    free(failure);
    return advice;
}

bool git_ask(const struct runtime *rt, enum severity severity, const char *directory,
             const char *const words[], struct reply *reply)
{
    bool has_answered = git_run(rt, directory, words, reply);
    char *failure = git_has_refused(reply) ? git_failure(reply) : NULL;

    if (failure && severity == SEVERITY_ERROR)
        diag_error(rt->diag, FAULT_UTILITY, NOWHERE, "cannot read the repository: git %s", failure);
    else if (failure)
        diag_warn(rt->diag, FAULT_UTILITY, NOWHERE, "going on without the repository: git %s",
                  failure);
    free(failure);
    return has_answered;
}

char *git_answer(const struct runtime *rt, enum severity severity, const char *directory,
                 const char *const words[])
{
    struct reply reply = { 0 };
    char *answer =
        git_ask(rt, severity, directory, words, &reply) ? xspandup(reply_line(&reply)) : NULL;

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

static bool read_blob(const struct runtime *rt, const char *repository, const char *name,
                      const char *fingerprint, struct buffer *text)
{
    struct reply reply = { 0 };
    bool is_read = git_run(rt, repository, GIT("cat-file", "blob", name), &reply);
    struct span blob = buffer_span(&reply.output);

    span_take_prefix(&blob, BYTE_ORDER_MARK);
    buffer_set(text, blob);
    reply_free(&reply);
    return is_read && strcmp(fingerprint_of(buffer_span(text)).text, fingerprint) == 0;
}

/* A blob has another id if it has CR LF or a byte-order mark, or in a repository of SHA-256. */
static bool search_versions(const struct runtime *rt, const char *repository, const char *path,
                            const char *fingerprint, struct buffer *text)
{
    struct reply commits = { 0 };
    bool is_found = false;

    git_ask(rt, SEVERITY_WARNING, repository,
            GIT("rev-list", "--all", "--full-history", "-100", "--", path), &commits);
    for (struct span rest = buffer_span(&commits.output), id;
         !is_found && span_take_line(&rest, &id);) {
        char *name = xformat("%.*s:%s", SPAN_ARG(id), path);

        is_found = read_blob(rt, repository, name, fingerprint, text);
        free(name);
    }
    reply_free(&commits);
    return is_found;
}

bool git_find_text(const struct runtime *rt, const char *location, const char *fingerprint,
                   struct buffer *text)
{
    char *repository = repository_around(path_directory(span_of(location)));
    struct span path;
    bool is_found = repository && path_is_below(span_of(location), span_of(repository), &path) &&
                    (read_blob(rt, repository, fingerprint, fingerprint, text) ||
                     search_versions(rt, repository, path.data, fingerprint, text));

    free(repository);
    return is_found;
}

void git_drop_ignored(const struct runtime *rt, const char *repository, struct strings *paths)
{
    struct reply reply = { 0 };
    struct name_set ignored = { 0 };
    struct arena arena = { 0 };
    size_t kept = 0;

    git_ask(rt, SEVERITY_WARNING, repository,
            GIT("ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z"),
            &reply);
    for (struct span rest = buffer_span(&reply.output), name;
         span_take_field(&rest, '\0', &name);) {
        name.size -= span_ends_with(name, SPAN("/"));
        name_set_claim(&ignored, &arena, name);
    }
    for (size_t i = 0; i < paths->count; i++) {
        struct span below = SPAN("");

        path_is_below(span_of(paths->items[i]), span_of(repository), &below);
        while (below.size > 0 && !name_set_get(&ignored, below))
            below = path_directory(below);
        if (below.size > 0)
            free(paths->items[i]);
        else
            paths->items[kept++] = paths->items[i];
    }
    paths->count = kept;
    name_set_free(&ignored);
    arena_free(&arena);
    reply_free(&reply);
}
