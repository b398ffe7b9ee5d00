/* blame_git.c - reads `git blame --incremental`. For each run of lines it has
 *
 *     COMMIT OLD-LINE LINE COUNT
 *     author NAME, author-mail <ADDRESS>, author-time SECONDS, boundary...    the first time only
 *     filename PATH
 *
 * git runs in each file's own directory, and so finds submodules and applies their .mailmap. */
#include "blaming.h"
#include "covfold/base/path.h"
#include "covfold/project/git.h"

struct blamed_lines {
    struct span id, name, mail;
    uint64_t time;
    int64_t zone;
    uint32_t line, count;
    bool is_boundary;
};

struct known_commit {
    struct name id;
    const struct commit *commit;
};

static bool take_blamed_lines(struct span *rest, struct blamed_lines *blamed)
{
    struct span line, old_line;

    *blamed = (struct blamed_lines){ .name = SPAN(""), .mail = SPAN("") };
    if (!span_take_field(rest, '\n', &line) || !span_take_field(&line, ' ', &blamed->id) ||
        !span_take_field(&line, ' ', &old_line) || !span_take_u32(&line, &blamed->line) ||
        !span_take_char(&line, ' ') || !span_take_u32(&line, &blamed->count) || blamed->line == 0)
        return false;
    while (span_take_field(rest, '\n', &line) && !span_starts_with(line, SPAN("filename "))) {
        if (span_take_prefix(&line, SPAN("author ")))
            blamed->name = line;
        else if (span_take_prefix(&line, SPAN("author-mail <")))
            span_take_field(&line, '>', &blamed->mail);
        else if (span_take_prefix(&line, SPAN("author-time ")))
            span_take_u64(&line, &blamed->time);
        else if (span_take_prefix(&line, SPAN("author-tz ")))
            parse_zone(line, &blamed->zone);
        else
            blamed->is_boundary |= span_equal(line, SPAN("boundary"));
    }
    return true;
}

static void add_author(struct buffer *out, const struct blaming *blaming,
                       const struct blamed_lines *blamed)
{
    const char *at = span_find_last(blamed->mail, SPAN("@"));

    if (!blaming->options->script.builtin)
        buffer_add(out, blamed->name.size > 0 ? blamed->name : blamed->mail);
    else if (!blaming->domain)
        buffer_add(out, blamed->mail);
    else if (at &&
             span_equal(span_between(at + 1, span_end(blamed->mail)), span_of(blaming->domain)))
        buffer_add(out, span_between(blamed->mail.data, at));
    else
        buffer_add_string(out, "External");
    for (size_t i = 0; i < blaming->abbreviations.count; i++)
        regex_substitute(blaming->abbreviations.items[i], out);
}

static const struct commit *uncommitted(const struct blaming *blaming, struct file *file)
{
    return file_keep_commit(file, SPAN(""), SPAN(NOT_COMMITTED), SPAN(NOT_COMMITTED), blaming->now,
                            0);
}

static const struct commit *commit_of(struct blaming *blaming, struct file *file,
                                      const struct blamed_lines *blamed)
{
    if (strspn(blamed->id.data, "0") == blamed->id.size)
        return uncommitted(blaming, file);
    struct buffer author = { 0 };
    char *full_name = xformat("%.*s <%.*s>", SPAN_ARG(blamed->name), SPAN_ARG(blamed->mail));

    add_author(&author, blaming, blamed);
    const struct commit *commit =
        file_keep_commit(file, blamed->id, buffer_span(&author), span_of(full_name),
                         (int64_t)MIN(blamed->time, INT64_MAX / 2), blamed->zone);
    blaming->has_commits = true;
    buffer_free(&author);
    free(full_name);
    return commit;
}

/* A commit without parents gets all older lines, which is wrong if the clone only lacks them. */
static void check_first_commit(struct blaming *blaming, const char *directory, const char *id)
{
    pthread_mutex_lock(&blaming->lock);
    bool is_new = name_set_claim(&blaming->first_commits, &blaming->arena, span_of(id));
    pthread_mutex_unlock(&blaming->lock);
    if (!is_new)
        return;
    char *answer = git_answer(blaming->rt, SEVERITY_WARNING, directory,
                              GIT("rev-parse", "--is-shallow-repository"));

    pthread_mutex_lock(&blaming->lock);
    if (answer && strcmp(answer, "true") == 0 &&
        (!blaming->cut_off || strcmp(id, blaming->cut_off) < 0))
        blaming->cut_off = id;
    pthread_mutex_unlock(&blaming->lock);
    free(answer);
}

static void read_blame(struct blaming *blaming, struct file *file, const char *directory,
                       struct span rest)
{
    struct name_set known = { 0 };
    struct arena arena = { 0 };

    for (struct blamed_lines blamed; take_blamed_lines(&rest, &blamed);) {
        bool is_new;
        struct known_commit *found = name_intern(&known, &arena, blamed.id, sizeof *found, &is_new);

        if (is_new) {
            found->commit = commit_of(blaming, file, &blamed);
            if (blamed.is_boundary)
                check_first_commit(blaming, directory, found->commit->id);
        }
        for (size_t i = blamed.line - 1; blamed.count-- > 0 && i < file->commits.count; i++)
            file->commits.items[i] = found->commit;
    }
    name_set_free(&known);
    arena_free(&arena);
}

static bool says(const struct reply *reply, const char *words)
{
    return span_find(buffer_span(&reply->errors), span_of(words));
}

/* Returns whether `reply` has the blame. */
static bool ask_git(const struct blaming *blaming, const char *directory, const char *path,
                    uint64_t lines, struct reply *reply)
{
    const struct last_change *last = last_change_of(&blaming->last_changes, blaming->sources, path);
    const char *name = path_base_name(span_of(path)).data;

    if (last && last->blame && lines > 0) {
        buffer_add_string(&reply->output, last->blame);
        return true;
    }
    return git_run(blaming->rt, directory,
                   last ? GIT("blame", "--incremental", "--no-textconv", last->commit, "--", name)
                        : GIT("blame", "--incremental", "--no-textconv", "--", name),
                   reply);
}

void blame_by_git(struct blaming *blaming, struct file *file, uint64_t lines)
{
    char *path = builtin_source_path(blaming->prefix, file->identity);
    char *directory = xspandup(path_directory(span_of(path)));
    struct reply reply = { 0 };
    bool is_blamed = ask_git(blaming, directory, path, lines, &reply);

    if (is_blamed || says(&reply, "no such path") || says(&reply, "no such ref")) {
        const struct commit *none = is_blamed ? NULL : uncommitted(blaming, file);

        while (file->commits.count < lines)
            VEC_PUSH(file->commits, none);
        read_blame(blaming, file, directory, buffer_span(&reply.output));
    } else if (reply.unstarted || reply.status == 1 || git_has_refused(&reply)) {
        char *failure = git_failure(&reply);

        if (reply.unstarted)
            diag_fail(blaming->rt->diag, NOWHERE, "authors come from git, which %s", failure);
        else
            diag_error(blaming->rt->diag, FAULT_ANNOTATE, (struct place){ .file = file->path.text },
                       "git blame %s", failure);
        free(failure);
    }
    reply_free(&reply);
    free(directory);
    free(path);
}
