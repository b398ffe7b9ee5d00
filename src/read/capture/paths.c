#include "paths.h"

#include <limits.h>
#include <unistd.h>

#include "covfold/base/destination.h"
#include "covfold/base/files.h"
#include "covfold/base/path.h"
#include "covfold/project/prefix.h"

static char *absolute_lexically(const char *path)
{
    char directory[PATH_MAX];
    struct buffer resolved = { 0 };

    path_resolve(&resolved, span_of(getcwd(directory, sizeof directory) ? directory : "."),
                 span_of(path));
    return buffer_string(&resolved);
}

char *absolute_file(const char *path)
{
    char directory[PATH_MAX];

    /* Normalising is wrong for ".." after a link, and for a name with a backslash. */
    if (!strstr(path, "..") && !strchr(path, '\\'))
        return absolute_lexically(path);
    if (path[0] == '/' || !getcwd(directory, sizeof directory))
        return xstrdup(path);
    return xformat("%s/%s", directory, path);
}

static void add_root(struct strings *roots, const char *operand)
{
    char *path = absolute_lexically(operand), *real;

    if (!is_directory(path) && access(path, F_OK) == 0)
        path[path_directory(span_of(path)).size] = '\0';
    strings_add_once(roots, span_of(path));
    real = realpath(path, NULL);
    if (real)
        strings_add_once(roots, span_of(real));
    free(real);
    free(path);
}

/* Makes roots of the targets of the links that were followed on the way to an object. */
static void add_followed_roots(struct strings *roots, const struct object *object)
{
    char *path = xstrdup(object_place(object).file);

    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        char *real;

        *slash = '\0';
        real = path_is_below_any(path, roots) ? realpath(path, NULL) : NULL;
        if (real && !path_is_below_any(real, roots))
            strings_add_once(roots, span_of(real));
        free(real);
        *slash = '/';
    }
    free(path);
}

struct source_locator source_locator_make(const struct capture_options *options,
                                          const struct objects *objects)
{
    struct source_locator locator = { .options = options };

    if (options->base_directory)
        locator.base = absolute_lexically(options->base_directory);
    if (!options->no_external)
        return locator;
    if (options->knows_project)
        strings_add_all(&locator.roots, options->project_directories);
    if (locator.base)
        add_root(&locator.roots, locator.base);
    for (size_t i = 0; i < options->directories.count; i++)
        add_root(&locator.roots, options->directories.items[i]);
    if (options->follow_links)
        for (size_t i = 0; i < objects->count; i++)
            add_followed_roots(&locator.roots, &objects->items[i]);
    return locator;
}

void source_locator_free(struct source_locator *locator)
{
    free(locator->base);
    strings_free(&locator->roots);
}

/* Follows the links up to the last "..", so that the rest keeps its spelling. */
static void resolve_physically(struct buffer *out, struct span base, const char *source,
                               const char *last_step)
{
    char *start = xformat("%.*s/%.*s", source[0] == '/' ? 0 : (int)base.size, base.data,
                          (int)(last_step + strlen("..") - source), source);
    char *real = realpath(start, NULL);

    if (real)
        path_resolve(out, span_of(real), span_of(last_step + strlen("../")));
    free(real);
    free(start);
}

/* Replaces `out` by the normalised path that `source` is from `base`, and returns whether there is
 * such a file. A ".." after a link leads where the system takes it. */
static bool find_from(struct buffer *out, struct span base, const char *source)
{
    const char *last_step = span_find_last(span_of(source), SPAN("../"));
    struct buffer physical = { 0 };

    path_resolve(out, base, span_of(source));
    if (last_step && (last_step == source || last_step[-1] == '/'))
        resolve_physically(&physical, base, source, last_step);
    if (physical.size > 0 && access(buffer_string(&physical), F_OK) == 0 &&
        !is_same_file(buffer_string(&physical), buffer_string(out)))
        buffer_set(out, buffer_span(&physical));
    buffer_free(&physical);
    return access(buffer_string(out), F_OK) == 0;
}

/* Scores for prefix_choose(). */

static size_t has_source(void *source, const char *directory)
{
    struct buffer path = { 0 };
    bool exists = find_from(&path, span_of(directory), source);

    buffer_free(&path);
    return exists;
}

/* Absolute paths fit anywhere. */
static size_t count_sources(void *context, const char *directory)
{
    const struct object_records *records = context;
    size_t count = 0;

    for (size_t i = 0; i < records->sources.count; i++) {
        char *source = records->sources.items[i].path;

        count += path_is_absolute(span_of(source)) || has_source(source, directory);
    }
    return count;
}

/* What --substitute makes of `path`; NULL if that is the same, or if a pattern drops it. */
static const char *rewritten(const struct source_locator *locator, struct span path)
{
    const struct file_identity *file =
        project_identify(locator->options->project, &(struct source_path){ .path = path });

    return file->is_excluded || span_equal(span_of(file->written), path) ? NULL : file->written;
}

static void add_notes_directory(const struct capture_options *options, const struct object *object,
                                struct strings *directories)
{
    struct buffer notes = { 0 };

    path_normalise(&notes, span_of(object->notes));
    struct span directory = path_directory(buffer_span(&notes));
    bool is_libtools = !options->no_libtool && span_equal(path_base_name(directory), SPAN(".libs"));

    strings_add_once(directories, is_libtools ? path_directory(directory) : directory);
    buffer_free(&notes);
}

static void add_ancestors(struct strings *directories, size_t first)
{
    for (size_t i = first, count = directories->count; i < count; i++)
        for (struct span at = span_of(directories->items[i]); at.size > 1;)
            strings_add_once(directories, at = path_directory(at));
}

/* The base directory gives way to the compiler's, if that finds more. A compiler that did not
 * record its own ran beside the notes, or above them. */
static void find_base(const struct source_locator *locator, const struct object *object,
                      struct object_records *records, struct starts *starts)
{
    const char *recorded = records->compile_directory;
    struct strings *likely = &starts->likely;
    bool searches = !locator->options->no_auto_base;

    if (locator->base)
        strings_add(likely, locator->base);
    if (recorded && path_is_absolute(span_of(recorded))) {
        strings_add(likely, recorded);
    } else {
        add_notes_directory(locator->options, object, likely);
        add_ancestors(likely, likely->count - 1);
    }
    if (searches && likely->count > 1)
        starts->base = prefix_choose(likely, records->sources.count, count_sources, records);
    starts->base = starts->base ? starts->base : likely->items[0];
}

/* Prefix maps and #line directives give one object paths that start in different places: beside the
 * notes, if the tree has moved; beside another source; above any of those; or at the top. */
static void list_other_starts(const struct source_locator *locator, const struct object *object,
                              const struct object_records *records, struct starts *starts)
{
    const char *recorded = records->compile_directory;
    struct buffer path = { 0 };

    if (locator->base)
        strings_add(&starts->others, locator->base);
    if (recorded && path_is_absolute(span_of(recorded)) && is_directory(recorded))
        strings_add(&starts->others, recorded);
    add_notes_directory(locator->options, object, &starts->others);
    for (size_t i = 0; i < records->sources.count; i++) {
        const char *source = records->sources.items[i].path;

        if (!strstr(source, "/include/") && find_from(&path, span_of(starts->base), source))
            strings_add_once(&starts->others, path_directory(buffer_span(&path)));
    }
    add_ancestors(&starts->others, 0);
    if (locator->options->knows_project)
        strings_add_all(&starts->others, locator->options->project_directories);
    buffer_free(&path);
}

static void locate(const struct source_locator *locator, const struct object *object,
                   struct object_records *records, char *source, struct starts *starts,
                   struct buffer *path)
{
    bool is_absolute = path_is_absolute(span_of(source));

    if (is_absolute && !strstr(source, "/../")) {
        path_normalise(path, span_of(source));
        return;
    }
    if (!starts->base)
        find_base(locator, object, records, starts);
    if (find_from(path, span_of(starts->base), source) || is_absolute ||
        locator->options->no_auto_base || rewritten(locator, buffer_span(path)))
        return;
    if (starts->others.count == 0)
        list_other_starts(locator, object, records, starts);
    const char *start = prefix_choose(&starts->others, 1, has_source, source);

    if (start)
        find_from(path, span_of(start), source);
}

static bool is_internal(const struct source_locator *locator, const char *path)
{
    char *real;
    bool internal;

    if (path_is_below_any(path, &locator->roots))
        return true;
    /* The compiler may have reached the project through a link. */
    real = realpath(path, NULL);
    internal = real && path_is_below_any(real, &locator->roots);
    free(real);
    return internal;
}

/* The sources of a build that has moved are internal only where a substitution puts them. */
static bool is_internal_once_rewritten(const struct source_locator *locator, struct span path)
{
    const char *moved = rewritten(locator, path);

    return moved && path_is_absolute(span_of(moved)) && is_internal(locator, moved);
}

bool source_locator_place(const struct source_locator *locator, const struct object *object,
                          struct object_records *records, char *source, struct starts *starts,
                          struct buffer *path)
{
    char *real;

    locate(locator, object, records, source, starts, path);
    real = locator->options->resolve_source_links ? realpath(buffer_string(path), NULL) : NULL;
    if (real)
        path_normalise(path, span_of(real));
    free(real);
    return !locator->options->no_external || locator->options->knows_project ||
           is_internal(locator, buffer_string(path)) ||
           is_internal_once_rewritten(locator, buffer_span(path));
}

void starts_free(struct starts *starts)
{
    strings_free(&starts->likely);
    strings_free(&starts->others);
}
