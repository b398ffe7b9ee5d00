/* diff_paths.c - a diff names files from a directory that it does not tell. Its home is the top or
 * the repository around it. A path that is not measured there goes by the prefix that the measured
 * files suggest (prefix.h). */
#include "diff_placer.h"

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

static void offer_measured(struct placer *placer)
{
    for (size_t i = 0; i < placer->measured.count; i++)
        prefix_search_offer(&placer->search, location_of(&placer->measured.items[i]),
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
        offer_measured(placer);
    }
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
