#include "prefix.h"

#include "covfold/base/path.h"

struct ancestor {
    struct name path;
    size_t paths; /* below it */
    bool holds_source;
};

struct ancestors {
    struct name_set set;
    VEC(struct ancestor *) all;
};

static void count_ancestors(struct ancestors *ancestors, struct arena *arena, struct span path)
{
    size_t directory_size = path_directory(path).size;
    unsigned depth = 0;

    for (size_t size = 1; size < path.size && depth < MAX_SITE_DEPTH; size++) {
        if (path.data[size] != '/')
            continue;
        bool is_new;
        struct ancestor *ancestor = name_intern(
            &ancestors->set, arena, (struct span){ path.data, size }, sizeof *ancestor, &is_new);

        if (is_new)
            VEC_PUSH(ancestors->all, ancestor);
        ancestor->paths++;
        ancestor->holds_source |= size == directory_size;
        depth++;
    }
}

/* How many characters taking it off would remove. A directory that holds a source must stay. */
static size_t saving_of(const struct ancestor *ancestor)
{
    return ancestor->holds_source ? 0 : ancestor->paths * ancestor->path.size;
}

/* genhtml takes off what saves most, even if that leaves half of a project with whole paths.
 * covfold's own command gives up as much as half of the saving to shorten more of them. */
static void choose_prefix(const struct ancestors *ancestors, bool as_genhtml,
                          struct strings *prefixes)
{
    const struct ancestor *best = NULL;
    size_t most = 0;

    for (size_t i = 0; i < ancestors->all.count; i++)
        most = MAX(most, saving_of(ancestors->all.items[i]));
    for (size_t i = 0; i < ancestors->all.count; i++) {
        const struct ancestor *candidate = ancestors->all.items[i];
        size_t saving = saving_of(candidate);

        if (saving == 0 || saving < (as_genhtml ? most : most / 2))
            continue;
        if (!best || candidate->paths > best->paths ||
            (candidate->paths == best->paths && saving > saving_of(best)))
            best = candidate;
    }
    if (best)
        strings_add_span(prefixes, name_span(&best->path));
}

static void resolve_prefixes(const struct site_options *options, struct span root,
                             const struct ancestors *ancestors, struct strings *prefixes)
{
    struct buffer resolved = { 0 };

    for (size_t i = 0; i < options->prefixes.count; i++) {
        path_resolve(&resolved, root, span_of(options->prefixes.items[i]));
        struct span prefix = buffer_span(&resolved);
        const struct ancestor *ancestor = name_set_get(&ancestors->set, prefix);

        /* genhtml keeps every source in some directory. */
        if (options->genhtml_titles && ancestor && ancestor->holds_source)
            prefix = path_directory(prefix);
        strings_add_span(prefixes, prefix);
    }
    buffer_free(&resolved);
}

static bool take_prefix(struct span *path, const struct strings *prefixes)
{
    for (size_t i = 0; i < prefixes->count; i++) {
        struct span relative;

        if (path_is_below(*path, span_of(prefixes->items[i]), &relative)) {
            *path = relative;
            return true;
        }
    }
    return false;
}

struct span *shorten_paths(struct arena *arena, const struct site_options *options,
                           const struct output_subject *subject, struct strings *prefixes)
{
    size_t count = subject->coverage->files.count;
    struct file *const *files = subject->coverage->files.items;
    struct span root = span_of(sources_root(subject->sources));
    struct span *paths = arena_alloc(arena, (count + 1) * sizeof *paths);
    /* Otherwise relative paths stay as they are, so that the site is the same wherever it is made.
     */
    bool resolve = options->genhtml_titles || (options->prefixes.count > 0 && !options->no_prefix);
    struct ancestors ancestors = { 0 };
    struct buffer resolved = { 0 };

    for (size_t i = 0; i < count; i++) {
        paths[i] = name_span(&files[i]->path);
        if (resolve && !path_is_absolute(paths[i])) {
            path_resolve(&resolved, root, paths[i]);
            paths[i] = (struct span){ arena_copy(arena, buffer_span(&resolved)), resolved.size };
        }
        if (path_is_absolute(paths[i]))
            count_ancestors(&ancestors, arena, paths[i]);
    }
    if (!options->no_prefix && options->prefixes.count > 0)
        resolve_prefixes(options, root, &ancestors, prefixes);
    else if (!options->no_prefix)
        choose_prefix(&ancestors, options->genhtml_titles, prefixes);

    for (size_t i = 0; i < count; i++) {
        if (!take_prefix(&paths[i], prefixes) && !options->genhtml_titles)
            paths[i] = name_span(&files[i]->path);
        while (span_take_char(&paths[i], '/'))
            continue;
        if (paths[i].size == 0)
            paths[i] = SPAN(".");
    }
    name_set_free(&ancestors.set);
    free(ancestors.all.items);
    buffer_free(&resolved);
    return paths;
}
