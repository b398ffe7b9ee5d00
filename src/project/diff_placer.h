/* diff_placer.h - what the two halves of project_place_diff() share. */
#pragma once

#include "covfold/project/diff_paths.h"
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

static inline struct disk_node *file_at_home(const struct placer *placer, struct span path)
{
    return disk_find_file(&placer->project->disk, placer->home, path);
}

static inline struct span location_of(const struct measured *file)
{
    return span_of(file->identity->location);
}

static inline bool is_below_home(const struct placer *placer, const struct measured *file)
{
    struct span below;

    return path_is_below(location_of(file), span_of(placer->home->path), &below);
}

/* The path less its first directory, if that may be a prefix and is no directory at home. */
static inline struct span without_prefix(const struct placer *placer, const struct diff_path *path)
{
    const char *slash = strchr(path->path, '/');
    bool is_real = placer->home_is_measured && file_at_home(placer, span_of(path->path));

    return span_of(path->may_have_prefix && slash && !is_real ? slash + 1 : path->path);
}

static inline void take(struct diff_path *path, struct measured *file)
{
    file->is_taken = true;
    path->placement = file->file ? PLACED : LEFT_OUT;
    path->place = file->identity;
    path->file = file->file;
    path->ends_with_candidate = false;
}

/* diff_unplaced.c: completes the paths that no measured file was taken for. */
void describe_unplaced(struct placer *placer, bool by_base_name);
