#include "paths.h"

#include <limits.h>
#include <unistd.h>

#include "covfold/base/files.h"
#include "covfold/base/path.h"
#include "covfold/project/compiled_paths.h"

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

static void add_once(struct strings *roots, const char *directory)
{
    for (size_t i = 0; i < roots->count; i++)
        if (strcmp(roots->items[i], directory) == 0)
            return;
    strings_add(roots, directory);
}

static void add_root(struct strings *roots, const char *operand)
{
    char *path = absolute_lexically(operand), *real;

    if (!is_directory(path) && access(path, F_OK) == 0)
        path[path_directory(span_of(path)).size] = '\0';
    add_once(roots, path);
    real = realpath(path, NULL);
    if (real)
        add_once(roots, real);
    free(real);
    free(path);
}

static bool is_below_root(const struct strings *roots, const char *path)
{
    struct span relative;

    for (size_t i = 0; i < roots->count; i++)
        if (path_is_below(span_of(path), span_of(roots->items[i]), &relative))
            return true;
    return false;
}

/* Makes roots of the targets of the links that were followed on the way to an object. */
static void add_followed_roots(struct strings *roots, const struct object *object)
{
    char *path = xstrdup(object_place(object).file);

    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        char *real;

        *slash = '\0';
        real = is_below_root(roots, path) ? realpath(path, NULL) : NULL;
        if (real && !is_below_root(roots, real))
            add_once(roots, real);
        free(real);
        *slash = '/';
    }
    free(path);
}

struct source_locator source_locator_make(const struct capture_options *options,
                                          const struct merge_options *merge,
                                          const struct objects *objects)
{
    struct source_locator locator = { .options = options, .merge = merge };

    if (options->base_directory)
        locator.base = absolute_lexically(options->base_directory);
    if (!options->no_external)
        return locator;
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

/* How many of the records' relative paths lead nowhere from `base`. */
static size_t count_misses(const struct object_records *records, struct span base)
{
    struct buffer path = { 0 };
    size_t misses = 0;

    for (size_t i = 0; i < records->sources.count; i++) {
        const char *source = records->sources.items[i].path;

        misses += !path_is_absolute(span_of(source)) && !compiled_path_from(&path, base, source);
    }
    buffer_free(&path);
    return misses;
}

/* The nearest of `directory` and its ancestors from which the most sources are found. */
static struct span best_ancestor(const struct object_records *records, struct span directory)
{
    struct span best = directory;
    size_t fewest = count_misses(records, best);

    while (fewest > 0 && directory.size > 1) {
        size_t misses;

        directory = path_directory(directory);
        misses = count_misses(records, directory);
        if (misses < fewest) {
            fewest = misses;
            best = directory;
        }
    }
    return best;
}

/* Replaces `rewritten` by what --substitute makes of `path`. Returns false if that is the same, or
 * if a pattern drops it. */
static bool is_rewritten(const struct source_locator *locator, struct span path,
                         struct buffer *rewritten)
{
    const struct merge_options *merge = locator->merge;
    struct buffer text = { 0 };

    buffer_add(&text, path);
    bool is_kept = merge->admit && merge->admit(merge->admit_context, &text);
    path_normalise(rewritten, buffer_span(&text));
    buffer_free(&text);
    return is_kept && !span_equal(buffer_span(rewritten), path);
}

static struct span notes_directory(const struct capture_options *options, struct span notes)
{
    struct span directory = path_directory(notes);
    bool is_libtools = !options->no_libtool && span_equal(path_base_name(directory), SPAN(".libs"));

    return is_libtools ? path_directory(directory) : directory;
}

/* Replaces `base` by where the compiler ran, as it recorded or as the object's place suggests. */
static void find_compile_directory(const struct capture_options *options,
                                   const struct object *object,
                                   const struct object_records *records, struct buffer *base)
{
    if (records->compile_directory && path_is_absolute(span_of(records->compile_directory))) {
        path_normalise(base, span_of(records->compile_directory));
        return;
    }
    path_normalise(base, span_of(object->notes));
    struct span directory = notes_directory(options, buffer_span(base));

    base->size = (options->no_auto_base ? directory : best_ancestor(records, directory)).size;
}

/* The base directory gives way to the compiler's, if that finds more. */
static void find_base(const struct source_locator *locator, const struct object *object,
                      const struct object_records *records, struct buffer *base)
{
    size_t misses = locator->base ? count_misses(records, span_of(locator->base)) : 0;

    if (!locator->base || (misses > 0 && !locator->options->no_auto_base)) {
        find_compile_directory(locator->options, object, records, base);
        if (!locator->base || count_misses(records, buffer_span(base)) < misses)
            return;
    }
    path_normalise(base, span_of(locator->base));
}

/* Where else a relative path may start: beside the notes, if the tree has moved; above the
 * compiler's directory, after a prefix map; and beside another source, after #line. */
static void list_other_starts(const struct source_locator *locator, const struct object *object,
                              const struct object_records *records, struct starts *starts)
{
    struct buffer path = { 0 };

    if (locator->base)
        add_once(&starts->others, locator->base);
    find_compile_directory(locator->options, object, records, &path);
    if (is_directory(buffer_string(&path)))
        add_once(&starts->others, buffer_string(&path));
    path_normalise(&path, span_of(object->notes));
    path.size = notes_directory(locator->options, buffer_span(&path)).size;
    add_once(&starts->others, buffer_string(&path));
    for (size_t i = 0; i < records->sources.count; i++) {
        const char *source = records->sources.items[i].path;

        if (!span_find(span_of(source), SPAN("/include/")) &&
            compiled_path_from(&path, buffer_span(&starts->base), source)) {
            path.size = path_directory(buffer_span(&path)).size;
            add_once(&starts->others, buffer_string(&path));
        }
    }
    buffer_free(&path);
}

static void locate(const struct source_locator *locator, const struct object *object,
                   const struct object_records *records, const char *source, struct starts *starts,
                   struct buffer *path)
{
    struct buffer rewritten = { 0 };

    if (starts->base.size == 0)
        find_base(locator, object, records, &starts->base);
    if (path_is_absolute(span_of(source)) && !strstr(source, "/../")) {
        path_normalise(path, span_of(source));
    } else if (!compiled_path_from(path, buffer_span(&starts->base), source) &&
               !path_is_absolute(span_of(source)) && !locator->options->no_auto_base &&
               !is_rewritten(locator, buffer_span(path), &rewritten)) {
        if (starts->others.count == 0)
            list_other_starts(locator, object, records, starts);
        compiled_path_search(path, &starts->others, source);
    }
    buffer_free(&rewritten);
}

static bool is_internal(const struct source_locator *locator, const char *path)
{
    char *real;
    bool internal;

    if (is_below_root(&locator->roots, path))
        return true;
    /* The compiler may have reached the project through a link. */
    real = realpath(path, NULL);
    internal = real && is_below_root(&locator->roots, real);
    free(real);
    return internal;
}

/* The sources of a build that has moved are internal only where a substitution puts them. */
static bool is_internal_once_rewritten(const struct source_locator *locator, struct span path)
{
    struct buffer rewritten = { 0 };
    bool internal = is_rewritten(locator, path, &rewritten) &&
                    path_is_absolute(buffer_span(&rewritten)) &&
                    is_internal(locator, buffer_string(&rewritten));

    buffer_free(&rewritten);
    return internal;
}

bool source_locator_place(const struct source_locator *locator, const struct object *object,
                          const struct object_records *records, const char *source,
                          struct starts *starts, struct buffer *path)
{
    char *real;

    locate(locator, object, records, source, starts, path);
    real = locator->options->resolve_source_links ? realpath(buffer_string(path), NULL) : NULL;
    if (real)
        path_normalise(path, span_of(real));
    free(real);
    return !locator->options->no_external || is_internal(locator, buffer_string(path)) ||
           is_internal_once_rewritten(locator, buffer_span(path));
}

void starts_free(struct starts *starts)
{
    buffer_free(&starts->base);
    strings_free(&starts->others);
}
