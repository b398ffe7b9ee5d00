#include "covfold/project/sources.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "covfold/base/files.h"
#include "covfold/base/path.h"
#include "covfold/base/staging.h"
#include "covfold/base/stream.h"
#include "covfold/project/git.h"
#include "withholding.h"

struct sources {
    struct strings roots; /* without links; never empty */
    struct strings project;
    const char *repository;
    struct staging *staging;
    bool confine;
};

struct sources *sources_new(const struct source_options *options, const struct runtime *rt)
{
    struct sources *sources = xcalloc(1, sizeof *sources);

    sources->staging = rt->staging;
    sources->confine = options->confine;
    for (size_t i = 0; i < MAX(options->roots.count, 1); i++) {
        const char *given = options->roots.count > 0 ? options->roots.items[i] : ".";
        char *root = realpath(given, NULL);
        if (!root || !is_directory(root)) {
            diag_fail(rt->diag, (struct place){ .file = given }, "cannot look for sources here: %s",
                      strerror(root ? ENOTDIR : errno));
            free(root);
            sources_free(sources);
            return NULL;
        }
        char *repository = repository_around(span_of(root));

        VEC_PUSH(sources->roots, root);
        strings_add(&sources->project, root);
        if (repository)
            VEC_PUSH(sources->project, repository);
        if (i == 0)
            sources->repository = repository ? repository : root;
    }
    return sources;
}

void sources_free(struct sources *sources)
{
    if (!sources)
        return;
    strings_free(&sources->roots);
    strings_free(&sources->project);
    free(sources);
}

const struct strings *sources_roots(const struct sources *sources)
{
    return &sources->roots;
}

const char *sources_root(const struct sources *sources)
{
    return sources->roots.items[0];
}

const char *sources_repository(const struct sources *sources)
{
    return sources->repository;
}

const struct strings *sources_project(const struct sources *sources)
{
    return &sources->project;
}

/* Checks before it opens, since opening a device or a pipe can block or act. */
static const char *read_regular_file(const char *path, bool as_bytes, struct buffer *text)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "it is not a regular file";
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0)
        return strerror(errno);

    struct stream *stream = stream_adopt(descriptor);
    if (as_bytes)
        stream_keep_bytes(stream);
    const char *failure = stream_read_all(stream, SOURCE_LIMIT, text);
    stream_close(stream);
    if (failure)
        text->size = 0;
    return failure;
}

static const char *read_if_allowed(const struct sources *sources, const char *path, bool as_bytes,
                                   struct buffer *text)
{
    text->size = 0;
    if (!sources->confine)
        return read_regular_file(path, as_bytes, text);

    /* One answer for all that is outside, so that a report does not tell what exists there. */
    const char *failure = "it is not a file within the source roots (--confine-sources)";
    char *real = realpath(path, NULL);
    struct span rest;
    for (size_t i = 0; real && i < sources->roots.count; i++) {
        if (path_is_below(span_of(real), span_of(sources->roots.items[i]), &rest)) {
            failure = read_regular_file(real, as_bytes, text);
            break;
        }
    }
    free(real);
    return failure;
}

const char *sources_read(const struct sources *sources, const char *path, struct buffer *text)
{
    return read_if_allowed(sources, path, false, text);
}

const char *sources_read_manifest(const struct sources *sources, const char *path,
                                  struct buffer *text)
{
    staging_spare_path(sources->staging, path);
    return sources_read(sources, path, text);
}

const char *sources_read_to_publish(const struct sources *sources, const struct file_identity *file,
                                    bool as_bytes, struct buffer *text)
{
    /* The location of a file that the project has found has no links. */
    char *real = file->exists ? NULL : realpath(file->location, NULL);
    const char *path = real ? real : file->location;
    const char *failure = read_if_allowed(sources, path, as_bytes, text);

    if (!failure)
        failure = real || file->exists
                      ? why_withheld(span_of(path), &sources->project, buffer_span(text))
                      : "it is not known where its path leads";
    if (failure)
        text->size = 0;
    free(real);
    return failure;
}

bool sources_count_lines(const struct sources *sources, const char *path, uint64_t *count)
{
    struct buffer text = { 0 };
    bool is_read = !sources_read(sources, path, &text);

    *count = span_count_lines(buffer_span(&text));
    buffer_free(&text);
    return is_read;
}
