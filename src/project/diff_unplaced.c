/* diff_unplaced.c - may a diff's path that fits no measured file mean one of the same base name?
 * Thousands of files can share one, so each is filed under the signs that would make it a
 * candidate, and a path looks up its own. */
#include "diff_placer.h"

enum sign {
    NAMED,      /* by its base name, even if it is taken */
    SPELT,      /* by its path in the input, which may start further down than the diff's */
    KNOWN,      /* by its base name in any case; only such files are filed at all */
    COPIED,     /* by its last two names and its text, as tests often run an installed copy */
    OTHER_CASE, /* it is missing; by each end of its path, in lower case */
    FOREIGN,    /* it is missing, and from a tree that no path has led to; by its base name */
    GONE,       /* it is missing at home; by its base name, and by its last two names */
};

struct shelf {
    struct name key;
    VEC(struct measured *) files; /* in the placer's order */
};

struct namesakes {
    struct placer *placer;
    struct name_set shelves;
    struct arena arena;
    struct buffer key, text;
};

/* From KNOWN on, the base name's case never matters. */
static struct span key_of(struct namesakes *all, enum sign sign, struct span path)
{
    bool any_case = all->placer->search.any_case;
    struct span name = path_base_name(path);

    all->key.size = 0;
    buffer_add_char(&all->key, (char)sign);
    path_add_key(&all->key, span_between(path.data, name.data),
                 sign == OTHER_CASE || (sign == SPELT && any_case));
    path_add_key(&all->key, name, sign > SPELT || any_case);
    return buffer_span(&all->key);
}

/* Empty if the path has only one. */
static struct span last_two_names(struct span path)
{
    struct span directory = path_base_name(path_directory(path));

    return directory.size > 0 ? span_between(directory.data, span_end(path)) : SPAN("");
}

static struct span key_of_copy(struct namesakes *all, struct span path, const char *source)
{
    uint64_t print = 0;

    if (!sources_read(all->placer->project->sources, source, &all->text))
        for (struct span rest = buffer_span(&all->text), line; span_take_line(&rest, &line);)
            print = print * 31 + name_key(line).hash;
    key_of(all, COPIED, last_two_names(path));
    buffer_add(&all->key, (struct span){ (const char *)&print, sizeof print });
    return buffer_span(&all->key);
}

static struct shelf *shelf_of(struct namesakes *all, struct span key)
{
    return name_intern(&all->shelves, &all->arena, key, sizeof(struct shelf), NULL);
}

static void shelve(struct namesakes *all, struct span key, struct measured *file)
{
    struct shelf *shelf = shelf_of(all, key);

    VEC_PUSH(shelf->files, file);
}

static bool lies_below_believed_prefix(struct placer *placer, struct span path)
{
    for (struct span rest = path, name; span_take_field(&rest, '/', &name);)
        if (prefix_search_vote(&placer->search, span_between(path.data, rest.data), 0)->is_believed)
            return true;
    return false;
}

static void add_namesake(struct namesakes *all, struct measured *file)
{
    struct placer *placer = all->placer;
    struct span location = location_of(file), name = path_base_name(location), first;

    shelve(all, key_of(all, NAMED, name), file);
    if (file->is_taken)
        return;
    if (!file->identity->exists || has_lines_beyond(placer->project, file->file, location.data))
        shelve(all, key_of(all, SPELT, span_of(file->identity->written)), file);
    if (file->identity->exists) {
        shelve(all, key_of_copy(all, location, location.data), file);
        return;
    }
    for (struct span end = location; end.size > 0; span_take_field(&end, '/', &first))
        shelve(all, key_of(all, OTHER_CASE, end), file);
    if (is_below_home(placer, file)) {
        shelve(all, key_of(all, GONE, name), file);
        shelve(all, key_of(all, GONE, last_two_names(location)), file);
    } else if (!lies_below_believed_prefix(placer, location)) {
        shelve(all, key_of(all, FOREIGN, name), file);
    }
}

/* The earlier of `best`, which may be NULL, and the key's first file that `path` may mean. */
static struct measured *first_under(struct namesakes *all, struct span key, struct span path,
                                    struct measured *best)
{
    const struct shelf *shelf = name_set_get(&all->shelves, key);
    struct project *project = all->placer->project;
    enum sign sign = (enum sign)key.data[0];

    for (size_t i = 0; shelf && i < shelf->files.count; i++) {
        struct measured *file = shelf->files.items[i];

        if (!file->is_taken && (sign != OTHER_CASE || !span_ends_with(location_of(file), path)) &&
            (sign != COPIED || is_copy_of(project, node_of(project, file->identity),
                                          file_at_home(all->placer, path))))
            return best && best < file ? best : file;
    }
    return best;
}

static struct measured *first_meant(struct namesakes *all, struct span path)
{
    const struct disk_node *at_home = file_at_home(all->placer, path);
    struct span name = path_base_name(path), end = last_two_names(path);
    struct measured *file = first_under(all, key_of(all, FOREIGN, name), path, NULL);

    if (!all->placer->search.any_case)
        file = first_under(all, key_of(all, OTHER_CASE, path), path, file);
    if (at_home && is_module_path(path))
        file = first_under(all, key_of(all, GONE, name), path, file);
    if (at_home && end.size > 0) {
        file = first_under(all, key_of(all, GONE, end), path, file);
        if (shelf_of(all, key_of(all, KNOWN, name))->files.count > 0)
            file = first_under(all, key_of_copy(all, path, at_home->path), path, file);
    }
    return file;
}

static void find_candidate(struct namesakes *all, struct diff_path *path, struct span name,
                           bool by_base_name)
{
    const struct shelf *named = shelf_of(all, key_of(all, NAMED, path_base_name(name)));
    struct measured *file = NULL;

    if (!path->candidates[1]) {
        for (struct span end = span_of(path->path), first; end.size > 0;
             span_take_field(&end, '/', &first))
            file = first_under(all, key_of(all, SPELT, end), end, file);
        path->ends_with_candidate = file;
        file = file ? file : first_meant(all, name);
        path->candidates[0] = file ? file->file : NULL;
    }
    path->placement = path->candidates[0] ? AMBIGUOUS : UNMEASURED;
    if (by_base_name && named->files.count == 1 && !named->files.items[0]->is_taken)
        take(path, named->files.items[0]);
}

static bool is_unplaced(const struct diff_path *path)
{
    return path->path && !path->place;
}

static void find_directories(struct placer *placer, struct prefix_search *directories)
{
    for (const struct diff_path *path = placer->paths; path < placer->paths + placer->count; path++)
        if (is_unplaced(path) && path->may_be_directory)
            prefix_search_add(directories, without_prefix(placer, path));
    for (size_t i = 0; i < placer->measured.count && directories->ends.count > 0; i++)
        for (struct span at = location_of(&placer->measured.items[i]);
             placer->measured.items[i].file && at.size > 1;)
            prefix_search_offer(directories, at = path_directory(at), NULL);
}

static void find_namesakes(struct namesakes *all)
{
    const struct placer *placer = all->placer;

    for (const struct diff_path *path = placer->paths; path < placer->paths + placer->count; path++)
        if (is_unplaced(path))
            shelf_of(all, key_of(all, KNOWN, path_base_name(span_of(path->path))));
    for (size_t i = 0; i < placer->measured.count; i++) {
        struct measured *file = &placer->measured.items[i];
        struct span key = key_of(all, KNOWN, path_base_name(location_of(file)));

        if (file->file && name_set_get(&all->shelves, key)) {
            shelve(all, key, file);
            add_namesake(all, file);
        }
    }
}

void describe_unplaced(struct placer *placer, bool by_base_name)
{
    struct namesakes all = { .placer = placer };
    struct prefix_search directories = { 0 };
    struct disk *disk = &placer->project->disk;

    find_namesakes(&all);
    find_directories(placer, &directories);
    for (struct diff_path *path = placer->paths; path < placer->paths + placer->count; path++) {
        if (!is_unplaced(path))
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
        find_candidate(&all, path, name, by_base_name);
    }
    uint32_t cursor = 0;

    for (struct shelf *shelf; (shelf = name_set_next(&all.shelves, &cursor));)
        free(shelf->files.items);
    name_set_free(&all.shelves);
    arena_free(&all.arena);
    buffer_free(&all.key);
    buffer_free(&all.text);
    prefix_search_free(&directories);
}
