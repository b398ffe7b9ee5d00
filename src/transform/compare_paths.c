/* compare_paths.c - a diff names files from the top of a repository, and does not say where that
 * was. Each measured file that ends with one of its paths suggests a top. The source root is
 * believed first, and then the top that explains the most paths. */
#include "compare_paths.h"

#include "covfold/model/path.h"

/* A path that fits more files than this says nothing about where the top is. */
enum { MAX_CANDIDATES = 64 };

struct top {
    struct name directory; /* with its last '/' */
    size_t votes;
};

/* A measured file. Sorted by their ends, those that share a suffix are adjacent. */
struct measured {
    struct span absolute;
    size_t index;
    bool taken;
};

struct candidates {
    struct span path; /* the diff's, or a part of it */
    struct measured *first;
    size_t count;
};

struct matcher {
    struct diag *diag;
    const struct sources *sources;
    struct span root;
    struct measured *measured;
    size_t count;
    struct name_set tops, extensions;
    const struct top *favourite;
    bool root_is_measured; /* some file lies below it */
    struct arena arena;
    struct buffer path, text;
};

/* Orders by bytes from the end, looking at no more than `limit` of them. */
static int compare_ends(struct span a, struct span b, size_t limit)
{
    size_t a_size = MIN(a.size, limit), b_size = MIN(b.size, limit);

    for (size_t i = 1; i <= MIN(a_size, b_size); i++)
        if (a.data[a.size - i] != b.data[b.size - i])
            return COMPARE(a.data[a.size - i], b.data[b.size - i]);
    return COMPARE(a_size, b_size);
}

static int compare_measured(const void *a, const void *b)
{
    const struct measured *x = a, *y = b;
    int order = compare_ends(x->absolute, y->absolute, SIZE_MAX);

    return order ? order : COMPARE(x->index, y->index);
}

static struct name extension_of(struct span path)
{
    struct span base_name = path_base_name(path);
    const char *dot = span_find_last(base_name, SPAN("."));

    return name_key(dot ? span_between(dot, span_end(base_name)) : base_name);
}

static void index_files(struct matcher *matcher, const struct coverage *coverage)
{
    matcher->count = coverage->files.count;
    matcher->measured = xcalloc(matcher->count + 1, sizeof *matcher->measured);
    for (size_t i = 0; i < matcher->count; i++) {
        struct span below;

        path_normalise(&matcher->path, span_of(coverage->files.items[i]->identity->location));
        struct span absolute = span_of(arena_copy(&matcher->arena, buffer_span(&matcher->path)));
        matcher->measured[i] = (struct measured){ absolute, i, false };
        matcher->root_is_measured |= path_is_below(absolute, matcher->root, &below);

        struct name extension = extension_of(absolute);
        if (!name_set_find(&matcher->extensions, &extension))
            name_set_add(&matcher->extensions, name_copy(&matcher->arena, &extension));
    }
    qsort(matcher->measured, matcher->count, sizeof *matcher->measured, compare_measured);
}

/* The index of the first file that ends with `suffix`; or with `past`, the one after the last. */
static size_t seek_suffix(const struct matcher *matcher, struct span suffix, size_t limit,
                          bool past)
{
    size_t low = 0, high = matcher->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (compare_ends(matcher->measured[middle].absolute, suffix, limit) < (int)past)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The files that end with a relative `path`, or equal an absolute one. */
static struct candidates files_ending_with(struct matcher *matcher, struct span path)
{
    bool whole = path_is_absolute(path);

    matcher->text.size = 0;
    buffer_add(&matcher->text, whole ? SPAN("") : SPAN("/"));
    buffer_add(&matcher->text, path);
    struct span suffix = buffer_span(&matcher->text);
    size_t limit = whole ? SIZE_MAX : suffix.size;
    size_t first = seek_suffix(matcher, suffix, limit, false);
    return (struct candidates){ path, matcher->measured + first,
                                seek_suffix(matcher, suffix, limit, true) - first };
}

static struct candidates file_at_root(struct matcher *matcher, struct span path)
{
    path_resolve(&matcher->path, matcher->root, path);
    struct candidates exact = files_ending_with(matcher, buffer_span(&matcher->path));
    exact.path = path;
    return exact;
}

/* Whether `path` is a file of the measured tree, and so cannot stand for a namesake further down.
 */
static bool exists_at_root(struct matcher *matcher, struct span path)
{
    path_resolve(&matcher->path, matcher->root, path);
    return matcher->root_is_measured &&
           !sources_read(matcher->sources, buffer_string(&matcher->path), &matcher->text);
}

static struct span top_of(const struct measured *file, struct span path)
{
    return (struct span){ file->absolute.data,
                          file->absolute.size - MIN(path.size, file->absolute.size) };
}

static struct top *find_top(struct matcher *matcher, struct span directory)
{
    struct name key = name_key(directory);
    struct top *top = (struct top *)name_set_find(&matcher->tops, &key);

    if (!top) {
        top = arena_alloc(&matcher->arena, sizeof *top);
        *top = (struct top){ key, 0 };
        name_set_add(&matcher->tops, &top->directory);
    }
    return top;
}

/* More votes come first, and then the directory that is nearer to "/". */
static bool top_is_better(const struct top *a, const struct top *b)
{
    return a->votes != b->votes ? a->votes > b->votes : a->directory.size < b->directory.size;
}

static struct candidates candidates_for(struct matcher *matcher, struct span path)
{
    struct candidates found = file_at_root(matcher, path);

    if (found.count > 0) {
        found.count = 1;
        return found;
    }
    found = files_ending_with(matcher, path);
    if (found.count > 0 && exists_at_root(matcher, path))
        found.count = 0;
    return found;
}

static struct candidates cast_votes(struct matcher *matcher, const char *path, bool may_have_prefix)
{
    struct candidates found = candidates_for(matcher, span_of(path));
    const char *slash = strchr(path, '/');

    if (found.count == 0 && may_have_prefix && slash && !exists_at_root(matcher, span_of(path)))
        found = candidates_for(matcher, span_of(slash + 1));
    for (size_t i = 0; found.count <= MAX_CANDIDATES && i < found.count; i++) {
        struct top *top = find_top(matcher, top_of(&found.first[i], found.path));

        top->votes++;
        if (!matcher->favourite || top_is_better(top, matcher->favourite))
            matcher->favourite = top;
    }
    return found;
}

static struct measured *file_at_favourite(struct matcher *matcher, struct span path)
{
    if (!matcher->favourite)
        return NULL;
    path_resolve(&matcher->path, name_span(&matcher->favourite->directory), path);
    struct candidates exact = files_ending_with(matcher, buffer_span(&matcher->path));
    return exact.count > 0 ? exact.first : NULL;
}

/* Data from several machines has several tops. But a top within the favourite is a namesake's
 * directory, and a bare file name is too little to go by. */
static bool may_be_another_top(const struct matcher *matcher, const struct top *top,
                               struct span path)
{
    return path_is_absolute(path) ||
           (!span_starts_with(name_span(&top->directory),
                              name_span(&matcher->favourite->directory)) &&
            span_find(path, SPAN("/")));
}

static struct measured *choose(struct matcher *matcher, struct candidates found)
{
    struct measured *chosen = NULL, *rival = NULL;
    const struct top *best = NULL;

    if (found.count == 0)
        return NULL;
    struct candidates exact = file_at_root(matcher, found.path);
    if (exact.count > 0)
        return exact.first;
    if (found.count > MAX_CANDIDATES)
        return file_at_favourite(matcher, found.path);

    for (size_t i = 0; i < found.count; i++) {
        const struct top *top = find_top(matcher, top_of(&found.first[i], found.path));
        if (!best || top_is_better(top, best)) {
            best = top;
            chosen = &found.first[i];
        }
    }
    for (size_t i = 0; i < found.count; i++) {
        const struct top *top = find_top(matcher, top_of(&found.first[i], found.path));
        if (top->votes == best->votes &&
            !span_starts_with(name_span(&top->directory), name_span(&best->directory)))
            rival = &found.first[i];
    }
    if (rival) {
        diag_warn(matcher->diag, FAULT_PATH, NOWHERE,
                  "%.*s in the diff may be %s or %s, and is left out; give --source-root",
                  SPAN_ARG(found.path), chosen->absolute.data, rival->absolute.data);
        return NULL;
    }
    return best == matcher->favourite || may_be_another_top(matcher, best, found.path) ? chosen
                                                                                       : NULL;
}

static void take(struct path_matches *matches, size_t entry, struct measured *file)
{
    if (!file)
        return;
    file->taken = true;
    matches->files[entry] = file->index;
    matches->found++;
}

/* The one file of that base name, if it is still free. */
static struct measured *namesake(struct matcher *matcher, struct span path)
{
    struct candidates found = files_ending_with(matcher, path_base_name(path));

    return found.count == 1 && !found.first->taken ? found.first : NULL;
}

static void look_again(struct matcher *matcher, const struct comparison *comparison,
                       const char *path, size_t entry, struct path_matches *matches)
{
    struct measured *similar = namesake(matcher, span_of(path));
    struct name extension = extension_of(span_of(path));

    if (similar && comparison->match_base_names)
        take(matches, entry, similar);
    else if (!matches->doubtful && name_set_find(&matcher->extensions, &extension) &&
             !exists_at_root(matcher, span_of(path)))
        matches->doubtful = path;
}

struct path_matches match_diff_paths(struct diag *diag, const struct comparison *comparison,
                                     enum diff_side side)
{
    const struct diff_file *entries = comparison->diff->files.items;
    size_t count = comparison->diff->files.count;
    struct matcher matcher = { .diag = diag,
                               .sources = comparison->sources,
                               .root = span_of(sources_root(comparison->sources)) };
    struct candidates *found = xcalloc(count + 1, sizeof *found);
    struct path_matches matches = { .files = xcalloc(count + 1, sizeof *matches.files) };

    index_files(&matcher, side == DIFF_OLD ? comparison->baseline : comparison->today);
    for (size_t i = 0; i < count; i++) {
        matches.files[i] = NO_FILE;
        if (entries[i].path[side]) {
            found[i] = cast_votes(&matcher, entries[i].path[side], entries[i].may_have_prefix);
            matches.named++;
        }
    }
    for (size_t i = 0; i < count; i++)
        take(&matches, i, choose(&matcher, found[i]));
    for (size_t i = 0; i < count; i++)
        if (entries[i].path[side] && matches.files[i] == NO_FILE)
            look_again(&matcher, comparison, entries[i].path[side], i, &matches);

    free(found);
    free(matcher.measured);
    name_set_free(&matcher.tops);
    name_set_free(&matcher.extensions);
    arena_free(&matcher.arena);
    buffer_free(&matcher.path);
    buffer_free(&matcher.text);
    return matches;
}
