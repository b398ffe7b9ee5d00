/* diff_paths.c - a diff names files from a directory that it does not tell. That is the top or
 * the repository around it, if the files are there. Otherwise each measured file that ends with
 * one of its paths suggests a directory, and the one that explains the most paths is believed. */
#include "covfold/project/diff_paths.h"

#include "covfold/base/path.h"
#include "measured.h"

/* A path that fits more files than this says nothing about where the diff starts. */
enum { MOST_CANDIDATES = 64 };

/* A directory that the diff may start from. */
struct start {
    struct name directory; /* with its last '/'; see path_add_key() */
    size_t votes;
    bool is_used; /* a path has been placed by it */
};

struct candidates {
    struct span path; /* the diff's, or that less its prefix */
    VEC(struct measured *) files;
    bool is_exact;
};

struct matcher {
    struct project *project;
    bool any_case;
    struct measured_files measured;
    struct disk_node *home; /* where the diff starts on this machine */
    bool home_is_measured;  /* some file lies below it */
    struct span former_top; /* see find_former_top() */
    struct name_set starts, directory_names;
    const struct start *favourite;
    struct arena arena;
    struct buffer path, key;
};

uint32_t shown_line_hash(struct span text)
{
    uint32_t hash = 0;

    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] > ' ' && text.data[i] <= '~')
            hash = hash * 31 + (uint32_t)text.data[i];
    return hash;
}

/* The first line that the diff shows and `file` does not have, or 0. */
static uint32_t first_changed_line(struct project *project, const struct disk_node *file,
                                   const struct diff_path *path)
{
    if (!file || path->line_count == 0 ||
        sources_read(project->sources, file->path, &project->texts[0]))
        return 0;
    struct span rest = buffer_span(&project->texts[0]), line = SPAN("");
    char line_end = span_find(rest, SPAN("\n")) ? '\n' : '\r';
    uint32_t number = 0;

    for (const struct shown_line *at = path->lines; at < path->lines + path->line_count; at++) {
        while (number < at->number && span_take_field(&rest, line_end, &line))
            number++;
        if (number != at->number || shown_line_hash(line) != at->hash)
            return at->number;
    }
    return 0;
}

/* How well the diff's files fit the tree at `directory`. */
static size_t fit_at(struct project *project, struct disk_node *directory,
                     const struct diff_path *paths, size_t count)
{
    size_t fit = 0;

    for (size_t i = 0; i < count; i++) {
        const struct disk_node *file =
            paths[i].path ? disk_find_file(&project->disk, directory, span_of(paths[i].path))
                          : NULL;
        fit += file ? 1 + (first_changed_line(project, file, &paths[i]) == 0) : 0;
    }
    return fit;
}

/* Run in a subdirectory, git names files from its repository, but for --relative. */
static struct disk_node *find_home(struct project *project, const struct diff_path *paths,
                                   size_t count)
{
    struct disk_node *top = project->top, *repository = top;

    while (!disk_find(&project->disk, repository, SPAN(".git"))) {
        if (repository == repository->parent)
            return top;
        repository = repository->parent;
    }
    return repository != top &&
                   fit_at(project, repository, paths, count) > fit_at(project, top, paths, count)
               ? repository
               : top;
}

static struct disk_node *file_at_home(struct matcher *matcher, struct span path)
{
    return disk_find_file(&matcher->project->disk, matcher->home, path);
}

static bool is_below_home(const struct matcher *matcher, const struct measured *file)
{
    struct span below;

    return path_is_below(file->absolute, span_of(matcher->home->path), &below);
}

static struct measured *measured_at(struct matcher *matcher, struct span absolute)
{
    struct measured_files alike = measured_ending_with(matcher->measured, absolute);

    for (size_t i = 0; i < alike.count; i++)
        if (ends_with_names(alike.items[i].absolute, absolute, matcher->any_case))
            return &alike.items[i];
    return NULL;
}

/* Whether `file`, which ends with a path that exists at home, is a namesake of that one. */
static bool is_another_file(struct matcher *matcher, const struct measured *file, struct span path)
{
    if (file->exists || is_below_home(matcher, file))
        return matcher->home_is_measured;
    for (struct span rest = file->absolute, name;
         span_take_field(&rest, '/', &name) && rest.size > path.size;)
        if (file_at_home(matcher, rest))
            return true;
    return matcher->home_is_measured && !span_find(path, SPAN("/"));
}

static struct candidates candidates_for(struct matcher *matcher, struct span path)
{
    struct candidates found = { .path = path };

    disk_resolve(&matcher->project->disk, matcher->home, path, &matcher->path);
    struct measured *exact = measured_at(matcher, buffer_span(&matcher->path));
    if (exact) {
        VEC_PUSH(found.files, exact);
        found.is_exact = true;
        return found;
    }
    bool exists = file_at_home(matcher, path);
    struct measured_files alike = measured_ending_with(matcher->measured, path);
    for (size_t i = 0; i < alike.count && found.files.count <= MOST_CANDIDATES; i++)
        if (ends_with_names(alike.items[i].absolute, path, matcher->any_case) &&
            !(exists && is_another_file(matcher, &alike.items[i], path)))
            VEC_PUSH(found.files, &alike.items[i]);
    return found;
}

static struct name directory_key(struct matcher *matcher, struct span directory)
{
    matcher->key.size = 0;
    path_add_key(&matcher->key, directory, matcher->any_case);
    return name_key(buffer_span(&matcher->key));
}

static struct start *start_at(struct matcher *matcher, struct span directory)
{
    struct name key = directory_key(matcher, directory);
    struct start *start = name_set_find(&matcher->starts, &key);

    if (!start) {
        start = arena_alloc(&matcher->arena, sizeof *start);
        *start = (struct start){ .directory = *name_copy(&matcher->arena, &key) };
        name_set_add(&matcher->starts, &start->directory);
    }
    return start;
}

static struct start *start_of(struct matcher *matcher, const struct candidates *found, size_t index)
{
    struct span absolute = found->files.items[index]->absolute;

    if (!found->is_exact)
        return start_at(matcher, (struct span){ absolute.data, absolute.size - found->path.size });
    matcher->path.size = 0;
    buffer_format(&matcher->path, "%s/", matcher->home->path[1] ? matcher->home->path : "");
    return start_at(matcher, buffer_span(&matcher->path));
}

/* More votes come first, and then the directory that is nearer to "/". */
static bool is_better(const struct start *a, const struct start *b)
{
    return a->votes != b->votes ? a->votes > b->votes : a->directory.size < b->directory.size;
}

static bool lies_within(const struct start *inner, const struct start *outer)
{
    return span_starts_with(name_span(&inner->directory), name_span(&outer->directory));
}

/* The path less its first directory, if that may be a prefix and is no directory at home. */
static struct span without_prefix(struct matcher *matcher, const struct diff_path *path)
{
    const char *slash = strchr(path->path, '/');
    bool is_real = matcher->home_is_measured && file_at_home(matcher, span_of(path->path));

    return span_of(path->may_have_prefix && slash && !is_real ? slash + 1 : path->path);
}

static struct candidates cast_votes(struct matcher *matcher, const struct diff_path *path)
{
    struct candidates found = candidates_for(matcher, span_of(path->path));

    if (found.files.count == 0 && path->may_have_prefix)
        found = candidates_for(matcher, without_prefix(matcher, path));
    for (size_t i = 0; found.files.count <= MOST_CANDIDATES && i < found.files.count; i++) {
        struct start *start = start_of(matcher, &found, i);

        start->votes++;
        if (!matcher->favourite || is_better(start, matcher->favourite))
            matcher->favourite = start;
    }
    return found;
}

static struct measured *measured_at_favourite(struct matcher *matcher, struct span path)
{
    if (!matcher->favourite)
        return NULL;
    path_resolve(&matcher->path, name_span(&matcher->favourite->directory), path);
    return measured_at(matcher, buffer_span(&matcher->path));
}

/* Data from several machines has several starts. But one within the favourite is a namesake's
 * directory, and a bare file name is too little to go by. */
static bool may_be_another_start(const struct matcher *matcher, const struct start *start,
                                 struct span path)
{
    return !lies_within(start, matcher->favourite) && span_find(path, SPAN("/"));
}

/* Returns NULL if there is none, or if two are equally likely; those become `path`'s candidates. */
static struct measured *choose(struct matcher *matcher, const struct candidates *found,
                               struct diff_path *path)
{
    size_t chosen = 0;

    if (found->files.count == 0)
        return NULL;
    if (found->files.count > MOST_CANDIDATES) {
        if (!matcher->favourite)
            path->candidates[0] = found->files.items[0]->file;
        return measured_at_favourite(matcher, found->path);
    }
    for (size_t i = 1; i < found->files.count; i++)
        if (is_better(start_of(matcher, found, i), start_of(matcher, found, chosen)))
            chosen = i;
    struct start *best = start_of(matcher, found, chosen);
    for (size_t i = 0; i < found->files.count; i++) {
        const struct start *start = start_of(matcher, found, i);
        const struct file *one = found->files.items[chosen]->file,
                          *other = found->files.items[i]->file;
        if (start->votes != best->votes || lies_within(start, best) || !other)
            continue;
        if (!one) { /* Of the two, the user has kept this one. */
            chosen = i;
            best = start_of(matcher, found, i);
            continue;
        }
        path->candidates[0] = one;
        path->candidates[1] = other;
        return NULL;
    }
    if (!found->is_exact && best != matcher->favourite &&
        !may_be_another_start(matcher, best, found->path))
        return NULL;
    best->is_used = true;
    return found->files.items[chosen];
}

static void take(struct matcher *matcher, struct diff_path *path, struct measured *file)
{
    struct project *project = matcher->project;

    file->is_taken = true;
    path->file = file->file;
    path->place = file->identity;
    path->is_left_out = !file->file;
    if (file->file && file->exists)
        path->changed_line =
            first_changed_line(project, disk_find_file(&project->disk, NULL, file->absolute), path);
}

/* Paths that were not placed. */

/* Whether the file lies below a directory that is known to stand for the diff's. */
static bool is_accounted_for(struct matcher *matcher, const struct measured *file)
{
    if (matcher->former_top.size > 0 && span_starts_with(file->absolute, matcher->former_top))
        return true;
    for (struct span rest = file->absolute, name; span_take_field(&rest, '/', &name);) {
        struct name key = directory_key(matcher, span_between(file->absolute.data, rest.data));
        const struct start *start = name_set_find(&matcher->starts, &key);
        if (start && start->is_used)
            return true;
    }
    return false;
}

static bool share_directory_name(struct span a, struct span b)
{
    struct span name = path_base_name(path_directory(a));

    return name.size > 0 && span_equal(name, path_base_name(path_directory(b)));
}

/* Whether a measured file of the same base name, which no path has taken, may be meant. */
static bool may_be_meant(struct matcher *matcher, const struct measured *file, struct span path,
                         struct disk_node *at_home)
{
    struct project *project = matcher->project;

    /* Tests often run an installed copy of a source. */
    if (file->exists)
        return at_home && share_directory_name(path, file->absolute) &&
               is_copy_of(project, disk_find_file(&project->disk, NULL, file->absolute), at_home);
    if (ends_with_names(file->absolute, path, true) &&
        !ends_with_names(file->absolute, path, matcher->any_case))
        return true;
    if (!is_below_home(matcher, file))
        return !is_accounted_for(matcher, file);
    return at_home && (share_directory_name(path, file->absolute) || is_module_path(path));
}

static void look_again(struct matcher *matcher, struct diff_path *path, struct span name,
                       bool by_base_name)
{
    struct span base_name = path_base_name(name);
    struct measured_files alike = measured_ending_with(matcher->measured, base_name);
    struct disk_node *at_home = file_at_home(matcher, name);
    struct measured *namesake = NULL;
    size_t namesakes = 0;

    for (struct measured *file = alike.items; file < alike.items + alike.count; file++) {
        if (!file->file || !ends_with_names(file->absolute, base_name, true))
            continue;
        if (ends_with_names(file->absolute, base_name, matcher->any_case)) {
            namesake = file;
            namesakes++;
        }
        if (file->is_taken || path->ends_with_candidate || path->candidates[1])
            continue;
        path->ends_with_candidate =
            (!file->exists || file->file->is_contested) && file->identity->is_relative &&
            ends_with_names(span_of(path->path), span_of(file->file->written), matcher->any_case);
        if (path->ends_with_candidate ||
            (!path->candidates[0] && may_be_meant(matcher, file, name, at_home)))
            path->candidates[0] = file->file;
    }
    if (by_base_name && namesakes == 1 && !namesake->is_taken)
        take(matcher, path, namesake);
}

static void list_directory_names(struct matcher *matcher)
{
    for (size_t i = 0; i < matcher->measured.count; i++) {
        struct span rest = path_directory(span_of(matcher->measured.items[i].identity->from_top));
        for (struct span name; span_take_field(&rest, '/', &name);) {
            struct name key = name_key(name);
            if (!name_set_find(&matcher->directory_names, &key))
                name_set_add(&matcher->directory_names, name_copy(&matcher->arena, &key));
        }
    }
}

static bool holds_files(struct matcher *matcher, struct span directory)
{
    struct name key = name_key(path_base_name(directory));

    if (!name_set_find(&matcher->directory_names, &key))
        return false;
    matcher->path.size = 0;
    buffer_format(&matcher->path, "%s%.*s/", path_is_absolute(directory) ? "" : "/",
                  SPAN_ARG(directory));
    for (size_t i = 0; i < matcher->measured.count; i++)
        if (matcher->measured.items[i].file &&
            span_find(matcher->measured.items[i].absolute, buffer_span(&matcher->path)))
            return true;
    return false;
}

static void describe_unplaced(struct matcher *matcher, struct diff_path *path, bool by_base_name)
{
    struct project *project = matcher->project;
    struct span whole = span_of(path->path), name = without_prefix(matcher, path);

    /* A directory that exists is no prefix, unless the file is also there without it. */
    if (disk_find(&project->disk, matcher->home, whole) &&
        !disk_find(&project->disk, matcher->home, name))
        name = whole;
    path_resolve(&matcher->path, span_of(matcher->home->path), name);
    path->place = identify_absolute(project, buffer_span(&matcher->path));
    path->is_in_tree =
        file_at_home(matcher, name) && (matcher->home_is_measured || matcher->former_top.size > 0);
    path->holds_files = holds_files(matcher, without_prefix(matcher, path));
    look_again(matcher, path, name, by_base_name);
}

void project_place_diff(struct project *project, const struct coverage *coverage,
                        struct diff_path *paths, size_t count, bool by_base_name)
{
    struct matcher matcher = { .project = project, .any_case = project->options->any_case };
    struct candidates *found = xcalloc(count + 1, sizeof *found);

    pthread_mutex_lock(&project->lock);
    matcher.measured = measured_list(project, coverage, &matcher.arena);
    matcher.home = find_home(project, paths, count);
    find_former_top(project, coverage, &matcher.former_top);
    list_directory_names(&matcher);
    for (size_t i = 0; i < matcher.measured.count; i++)
        matcher.home_is_measured |= is_below_home(&matcher, &matcher.measured.items[i]);

    for (size_t i = 0; i < count; i++)
        if (paths[i].path)
            found[i] = cast_votes(&matcher, &paths[i]);
    for (size_t i = 0; i < count; i++) {
        struct measured *file = choose(&matcher, &found[i], &paths[i]);
        if (file)
            take(&matcher, &paths[i], file);
        free(found[i].files.items);
    }
    for (size_t i = 0; i < count; i++)
        if (paths[i].path && !paths[i].place)
            describe_unplaced(&matcher, &paths[i], by_base_name);
    pthread_mutex_unlock(&project->lock);

    free(found);
    free(matcher.measured.items);
    name_set_free(&matcher.starts);
    name_set_free(&matcher.directory_names);
    arena_free(&matcher.arena);
    buffer_free(&matcher.path);
    buffer_free(&matcher.key);
}
