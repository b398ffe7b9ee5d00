/* diff_paths.c - a diff names files from a directory that it does not tell. Its home is the top or
 * the repository around it. A path that is not measured there goes by the prefix that the measured
 * files suggest (prefix.h). */
#include "covfold/project/diff_paths.h"

#include <strings.h>

#include "covfold/base/path.h"
#include "covfold/project/prefix.h"
#include "state.h"

struct measured {
    const struct file_identity *identity;
    const struct file *file; /* NULL if it is left out */
    bool is_taken;           /* by a path of the diff */
};

struct placer {
    struct project *project;
    struct diff_path *paths;
    size_t count;
    VEC(struct measured) measured;
    struct disk_node *home;
    bool home_is_measured; /* some file lies below it */
    bool has_former_top;
    struct prefix_search search;
    struct buffer path;
};

/* A point for each of the diff's files that the directory has, and another if the text agrees. */
static size_t fit_at(void *context, const char *directory)
{
    struct placer *placer = context;
    struct project *project = placer->project;
    struct disk_node *home = disk_reach(&project->disk, NULL, span_of(directory));
    size_t fit = 0;

    for (struct diff_path *path = placer->paths; path < placer->paths + placer->count; path++) {
        const struct disk_node *file =
            path->path ? disk_find_file(&project->disk, home, span_of(path->path)) : NULL;

        if (file && !sources_read(project->sources, file->path, &placer->path))
            fit +=
                1 + !shown_lines_first_misfit(path->lines, buffer_span(&placer->path), MATCH_LOOSE);
    }
    return fit;
}

/* Run in a subdirectory, git names files from its repository, but for --relative. */
static struct disk_node *find_home(struct placer *placer)
{
    struct project *project = placer->project;
    struct disk_node *repository = project->repository;
    struct strings homes = { 0 };

    if (repository == project->top || placer->count == 0)
        return project->top;
    if (placer->paths->start != START_UNKNOWN)
        return placer->paths->start == START_AT_TOP ? project->top : repository;
    strings_add(&homes, project->top->path);
    strings_add(&homes, repository->path);
    bool is_repository = prefix_choose(&homes, SIZE_MAX, fit_at, placer) == homes.items[1];

    strings_free(&homes);
    return is_repository ? repository : project->top;
}

static struct disk_node *file_at_home(const struct placer *placer, struct span path)
{
    return disk_find_file(&placer->project->disk, placer->home, path);
}

static struct span location_of(const struct measured *file)
{
    return span_of(file->identity->location);
}

static bool is_below_home(const struct placer *placer, const struct measured *file)
{
    struct span below;

    return path_is_below(location_of(file), span_of(placer->home->path), &below);
}

/* A file that exists at home never stands for a measured one that only ends alike. */
static bool is_namesake(void *context, const void *whole, struct span end)
{
    const struct placer *placer = context;
    const struct measured *file = whole;

    if (path_is_absolute(end) || !file_at_home(placer, end))
        return false;
    if (file->identity->exists || is_below_home(placer, file))
        return placer->home_is_measured;
    for (struct span rest = location_of(file), name;
         span_take_field(&rest, '/', &name) && rest.size > end.size;)
        if (file_at_home(placer, rest))
            return true;
    return placer->home_is_measured && !span_find(end, SPAN("/"));
}

/* The path less its first directory, if that may be a prefix and is no directory at home. */
static struct span without_prefix(const struct placer *placer, const struct diff_path *path)
{
    const char *slash = strchr(path->path, '/');
    bool is_real = placer->home_is_measured && file_at_home(placer, span_of(path->path));

    return span_of(path->may_have_prefix && slash && !is_real ? slash + 1 : path->path);
}

static void offer_measured(struct placer *placer, struct prefix_search *search)
{
    for (size_t i = 0; i < placer->measured.count; i++)
        prefix_search_offer(search, location_of(&placer->measured.items[i]),
                            &placer->measured.items[i]);
}

/* The ways to look for a path, of which the first that finds anything counts. */
enum way { AT_HOME, BY_END, AT_HOME_WITHOUT_PREFIX, BY_END_WITHOUT_PREFIX, WAYS };

static void find_fits(struct placer *placer, const struct path_end **ends)
{
    for (enum way way = 0; way < WAYS; way++) {
        for (size_t i = 0; i < placer->count; i++) {
            const struct diff_path *path = &placer->paths[i];

            if (!path->path || (ends[i] && ends[i]->fits.count > 0))
                continue;
            struct span name = way > BY_END ? without_prefix(placer, path) : span_of(path->path);

            if (way == AT_HOME || way == AT_HOME_WITHOUT_PREFIX) {
                disk_resolve(&placer->project->disk, placer->home, name, &placer->path);
                name = buffer_span(&placer->path);
            }
            ends[i] = prefix_search_add(&placer->search, name);
        }
        offer_measured(placer, &placer->search);
    }
}

static void take(struct diff_path *path, struct measured *file)
{
    file->is_taken = true;
    path->placement = file->file ? PLACED : LEFT_OUT;
    path->place = file->identity;
    path->file = file->file;
    path->ends_with_candidate = false;
}

static bool lies_within(const struct prefix *inner, const struct prefix *outer)
{
    return span_starts_with(name_span(&inner->directory), name_span(&outer->directory));
}

static void choose(struct placer *placer, struct diff_path *path, const struct path_end *end)
{
    const struct fit *fits = end->fits.items, *best = fits;

    for (size_t i = 1; i < end->fits.count; i++)
        best = prefix_is_better(best->prefix, fits[i].prefix) ? best : &fits[i];
    for (size_t i = 0; i < end->fits.count; i++) {
        const struct measured *one = best->whole, *other = fits[i].whole;

        if (fits[i].prefix->votes != best->prefix->votes ||
            lies_within(fits[i].prefix, best->prefix) || !other->file)
            continue;
        if (one->file) {
            path->candidates[0] = one->file;
            path->candidates[1] = other->file;
            return;
        }
        best = &fits[i]; /* Of the two, the user has kept this one. */
    }
    /* Data from several machines has several prefixes. But one within the best is a namesake's
     * directory, and a bare file name is too little to go by. */
    if (path_is_absolute(name_span(&end->path)) || best->prefix == placer->search.best ||
        (!lies_within(best->prefix, placer->search.best) && strchr(end->path.text, '/'))) {
        best->prefix->is_believed = true;
        take(path, best->whole);
    }
}

/* Paths that were not placed. */

static bool lies_below_believed_prefix(struct placer *placer, struct span path)
{
    for (struct span rest = path, name; span_take_field(&rest, '/', &name);)
        if (prefix_search_vote(&placer->search, span_between(path.data, rest.data), 0)->is_believed)
            return true;
    return false;
}

static bool ends_with_names(struct span path, struct span end, bool any_case)
{
    if (end.size > path.size ||
        (end.size < path.size && path.data[path.size - end.size - 1] != '/'))
        return false;
    return (any_case ? strncasecmp : strncmp)(span_end(path) - end.size, end.data, end.size) == 0;
}

/* Whether a measured file of the same base name, which no path has taken, may be meant. */
static bool may_be_meant(struct placer *placer, const struct measured *file, struct span path)
{
    struct project *project = placer->project;
    struct disk_node *at_home = file_at_home(placer, path);
    struct span location = location_of(file), directory = path_base_name(path_directory(path));
    bool shares_directory =
        directory.size > 0 && ends_with_names(path_directory(location), directory, false);

    /* Tests often run an installed copy of a source. */
    if (file->identity->exists)
        return at_home && shares_directory &&
               is_copy_of(project, node_of(project, file->identity), at_home);
    if (ends_with_names(location, path, true) &&
        !ends_with_names(location, path, placer->search.any_case))
        return true;
    if (!is_below_home(placer, file))
        return !lies_below_believed_prefix(placer, location);
    return at_home && (shares_directory || is_module_path(path));
}

static void find_candidate(struct placer *placer, struct diff_path *path, struct span name,
                           const struct path_end *base_name, bool by_base_name)
{
    bool any_case = placer->search.any_case;
    struct measured *namesake = NULL;
    size_t namesakes = 0;

    for (size_t i = 0; i < base_name->fits.count; i++) {
        struct measured *file = base_name->fits.items[i].whole;

        if (file->file && ends_with_names(location_of(file), path_base_name(name), any_case)) {
            namesake = file;
            namesakes++;
        }
        if (!file->file || file->is_taken || path->ends_with_candidate || path->candidates[1])
            continue;
        path->ends_with_candidate =
            ends_with_names(span_of(path->path), span_of(file->identity->written), any_case) &&
            (!file->identity->exists ||
             has_lines_beyond(placer->project, file->file, file->identity->location));
        if (path->ends_with_candidate || (!path->candidates[0] && may_be_meant(placer, file, name)))
            path->candidates[0] = file->file;
    }
    path->placement = path->candidates[0] ? AMBIGUOUS : UNMEASURED;
    if (by_base_name && namesakes == 1 && !namesake->is_taken)
        take(path, namesake);
}

static void describe_unplaced(struct placer *placer, bool by_base_name)
{
    struct prefix_search names = { .any_case = true }, directories = { 0 };
    struct diff_path *end = placer->paths + placer->count;
    struct disk *disk = &placer->project->disk;

    for (const struct diff_path *path = placer->paths; path < end; path++) {
        if (path->path && !path->place)
            prefix_search_add(&names, path_base_name(span_of(path->path)));
        if (path->path && !path->place && path->may_be_directory)
            prefix_search_add(&directories, without_prefix(placer, path));
    }
    offer_measured(placer, &names);
    for (size_t i = 0; i < placer->measured.count && directories.ends.count > 0; i++)
        for (struct span at = location_of(&placer->measured.items[i]);
             placer->measured.items[i].file && at.size > 1;)
            prefix_search_offer(&directories, at = path_directory(at), NULL);
    for (struct diff_path *path = placer->paths; path < end; path++) {
        if (!path->path || path->place)
            continue;
        struct span whole = span_of(path->path), name = without_prefix(placer, path);

        path->holds_files = prefix_search_add(&directories, name)->fits.count > 0;
        /* A directory that exists is no prefix, unless the file is also there without it. */
        if (disk_find(disk, placer->home, whole) && !disk_find(disk, placer->home, name))
            name = whole;
        path_resolve(&placer->path, span_of(placer->home->path), name);
        path->place = project_file_at(placer->project, buffer_span(&placer->path));
        path->is_in_tree =
            file_at_home(placer, name) && (placer->home_is_measured || placer->has_former_top);
        find_candidate(placer, path, name, prefix_search_add(&names, path_base_name(name)),
                       by_base_name);
    }
    prefix_search_free(&names);
    prefix_search_free(&directories);
}

static void list_measured(struct placer *placer, const struct coverage *coverage)
{
    for (size_t i = 0; i < coverage->left_out.count; i++)
        VEC_PUSH(placer->measured, (struct measured){ .identity = coverage->left_out.items[i] });
    for (size_t i = 0; i < coverage->files.count; i++)
        VEC_PUSH(placer->measured, (struct measured){ coverage->files.items[i]->identity,
                                                      .file = coverage->files.items[i] });
    for (size_t i = 0; i < placer->measured.count; i++)
        placer->home_is_measured |= is_below_home(placer, &placer->measured.items[i]);
}

/* The paths that are measured at home speak for it, as those that fit a prefix do for that. */
static void vote_for_home(struct placer *placer, const struct path_end *const *ends)
{
    size_t votes = 0;

    for (size_t i = 0; i < placer->count; i++)
        votes += ends[i] && ends[i]->fits.count > 0 && path_is_absolute(name_span(&ends[i]->path));
    placer->path.size = 0;
    buffer_format(&placer->path, "%s/", placer->home->path[1] ? placer->home->path : "");
    prefix_search_vote(&placer->search, buffer_span(&placer->path), votes);
}

static const char *source_of(const struct placer *placer, const struct diff_path *path)
{
    if (path->place->exists)
        return path->place->location;
    const struct disk_node *at_home = file_at_home(placer, without_prefix(placer, path));

    return at_home ? at_home->path : NULL;
}

void project_place_diff(struct project *project, const struct coverage *coverage,
                        struct diff_path *paths, size_t count, bool by_base_name)
{
    struct placer placer = { project, paths, .count = count };
    const struct path_end **ends = xcalloc(count + 1, sizeof *ends);
    struct span former_top = find_former_top(project, coverage, &(size_t){ 0 });

    placer.search =
        (struct prefix_search){ project->options->any_case, is_namesake, .context = &placer };
    placer.has_former_top = former_top.size > 0;
    prefix_search_vote(&placer.search, former_top, 0)->is_believed = true;
    placer.home = find_home(&placer);
    list_measured(&placer, coverage);
    find_fits(&placer, ends);
    vote_for_home(&placer, ends);
    for (size_t i = 0; i < count; i++) {
        paths[i].placement = UNMEASURED;
        if (ends[i] && ends[i]->fits.count > 0)
            choose(&placer, &paths[i], ends[i]);
    }
    describe_unplaced(&placer, by_base_name);
    for (size_t i = 0; i < count; i++)
        paths[i].source = paths[i].path ? source_of(&placer, &paths[i]) : NULL;

    free(ends);
    free(placer.measured.items);
    prefix_search_free(&placer.search);
    buffer_free(&placer.path);
}
