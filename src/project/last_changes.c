/* The log is a list of fields that end with a NUL. A commit has two, its parents and what blame
 * would say of it. Each file that it changes has two more, ":MODE MODE BLOB BLOB STATUS" and the
 * path. */
#include "last_changes.h"

#include <sys/stat.h>

#include "covfold/base/path.h"
#include "covfold/model/fingerprint.h"
#include "covfold/project/git.h"

static const char format[] = "--format=%P%x00%H 1 1 4294967295%nauthor %aN%nauthor-mail <%aE>%n"
                             "author-time %at%nauthor-tz %ad";

static bool take_file(struct span *rest, struct span *status, struct span *path)
{
    span_take_char(rest, '\n');
    return span_starts_with(*rest, SPAN(":")) && span_take_field(rest, '\0', status) &&
           span_take_field(rest, '\0', path);
}

/* A file that is added may have been renamed, which blame follows. */
static bool deletes_any(struct span rest)
{
    for (struct span status, path; take_file(&rest, &status, &path);)
        if (span_ends_with(status, SPAN("D")))
            return true;
    return false;
}

static void read_commit(struct last_changes *changes, const char *repository, struct span parents,
                        struct span header, struct span *rest)
{
    bool adds_anew = !span_find(parents, SPAN(" ")) && !deletes_any(*rest);
    struct buffer text = { 0 };

    buffer_format(&text, "%.*s\n%s", SPAN_ARG(header), parents.size == 0 ? "boundary\n" : "");
    const char *blame = arena_copy(&changes->arena, buffer_span(&text));
    const char *commit = arena_copy(&changes->arena, (struct span){ blame, strcspn(blame, " ") });

    for (struct span status, path; take_file(rest, &status, &path);) {
        bool is_new;

        path_resolve(&text, span_of(repository), path);
        struct last_change *change = name_intern(&changes->files, &changes->arena,
                                                 buffer_span(&text), sizeof *change, &is_new);

        if (!is_new)
            continue;
        for (int field = 0; field < 4; field++)
            span_take_field(&status, ' ', &change->blob);
        change->commit = commit;
        change->blame = adds_anew && span_equal(status, SPAN("A")) ? blame : NULL;
    }
    buffer_free(&text);
}

void last_changes_read(struct last_changes *changes, const struct runtime *rt,
                       const char *repository, size_t commits)
{
    char *most = xformat("--max-count=%zu", commits);
    bool is_read =
        git_run(rt, repository,
                GIT("log", most, "--first-parent", "--diff-merges=first-parent", "--root", "--raw",
                    "-z", "--no-abbrev", "--no-renames", "--no-show-signature", "--no-color",
                    "--date=format:%z", format, "HEAD", "--"),
                &changes->reply);

    for (struct span rest = buffer_span(&changes->reply.output), parents, header;
         is_read && span_take_field(&rest, '\0', &parents) &&
         span_take_field(&rest, '\0', &header);)
        read_commit(changes, repository, parents, header, &rest);
    free(most);
}

/* Byte for byte, though reading drops a byte-order mark and a fingerprint evens line ends. */
static bool has_blob(const struct sources *sources, const char *path, struct span blob)
{
    struct buffer text = { 0 };
    struct stat status;
    bool is_same = !sources_read(sources, path, &text) && stat(path, &status) == 0 &&
                   (size_t)status.st_size == text.size &&
                   !span_find(buffer_span(&text), SPAN("\r")) &&
                   span_equal(blob, span_of(fingerprint_of(buffer_span(&text)).text));

    buffer_free(&text);
    return is_same;
}

const struct last_change *last_change_of(const struct last_changes *changes,
                                         const struct sources *sources, const char *path)
{
    const struct last_change *change = name_set_get(&changes->files, span_of(path));
    char *nearest = change ? repository_around(path_directory(span_of(path))) : NULL;
    bool counts = nearest && strcmp(nearest, sources_repository(sources)) == 0 &&
                  has_blob(sources, path, change->blob);

    free(nearest);
    return counts ? change : NULL;
}

void last_changes_free(struct last_changes *changes)
{
    name_set_free(&changes->files);
    arena_free(&changes->arena);
    reply_free(&changes->reply);
}
