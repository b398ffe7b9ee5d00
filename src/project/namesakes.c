/* namesakes.c - warns where several inputs may mean different files by one path.
 * Shards name every file again too, so it takes two different files that the path may mean. */
#include "covfold/base/path.h"
#include "state.h"

/* These bound a search that only serves a warning. */
enum { MOST_PROBED_FILES = 32, MOST_PROBED_DIRECTORIES = 500, LEVELS_ABOVE_INPUT = 3 };

/* A file that several inputs name, none of which lies beside it. */
struct suspect {
    struct file *file;
    const struct input *inputs[2];
};

/* A file, and the end of the measured path by which it was found. */
struct find {
    struct disk_node *file;
    struct span end;
};

/* Where packages usually lie: one or two levels below the top. */
static disk_node_list list_packages(struct project *project)
{
    disk_node_list found = { 0 };

    disk_list_directories(&project->disk, project->top, &found);
    for (size_t i = 0, count = found.count; i < count && found.count < MOST_PROBED_DIRECTORIES; i++)
        if (!span_ends_with(span_of(found.items[i]->path), SPAN("/node_modules")))
            disk_list_directories(&project->disk, found.items[i], &found);
    found.count = MIN(found.count, MOST_PROBED_DIRECTORIES);
    return found;
}

/* An absolute path is of another machine, so its longest end that is there stands for it. */
static struct find find_in(struct project *project, struct disk_node *directory,
                           const struct file *file)
{
    struct find find = { .end = span_of(file->written) };
    struct span name;

    if (!path_is_absolute(find.end))
        find.file = disk_find_file(&project->disk, directory, find.end);
    else
        while (!find.file && span_take_field(&find.end, '/', &name) && find.end.size > 0)
            find.file = disk_find_file(&project->disk, directory, find.end);
    return find;
}

static struct find find_beside(struct project *project, const struct input *input,
                               const struct file *file)
{
    struct find find = { 0 };
    struct disk_node *at = input->directory;

    for (int level = 0; !find.file && level < LEVELS_ABOVE_INPUT && at != project->top; level++) {
        find = find_in(project, at, file);
        at = at->parent;
    }
    return find;
}

static struct span from_top(const struct project *project, const char *path)
{
    struct span below;

    return path_is_below(span_of(path), span_of(project->top->path), &below) ? below
                                                                             : span_of(path);
}

static void warn(struct project *project, struct file *file, const char *one, const char *other,
                 struct span former_root)
{
    char *cure = former_root.size > 0
                     ? xformat("--substitute can take %.*s off, and ", SPAN_ARG(former_root))
                     : NULL;

    file->is_contested = true;
    diag_warn(project->diag, FAULT_PATH, NOWHERE,
              "several inputs name %s, which may be %.*s or %.*s, and their counts are added up; "
              "%s--root-of PATTERN=DIR says where an input's paths start",
              file->written, SPAN_ARG(from_top(project, one)), SPAN_ARG(from_top(project, other)),
              cure ? cure : "");
    free(cure);
}

/* Warns if the two are different files, found by the same end of the path. */
static void compare_finds(struct project *project, struct file *file, struct find one,
                          struct find other)
{
    bool copies_are_one = file->identity->exists || !file->identity->is_relative;

    if (one.file && other.file && one.file != other.file && one.end.size == other.end.size &&
        !file->is_contested && !(copies_are_one && is_copy_of(project, other.file, one.file)))
        warn(project, file, one.file->path, other.file->path,
             span_between(file->written, one.end.data));
}

/* Compares each file that the directories have with `first`, or else with the first of them. */
static void look_in(struct project *project, struct disk_node *const *directories, size_t count,
                    struct file *file, struct find first)
{
    for (size_t i = 0; i < count && !file->is_contested; i++) {
        struct find find = find_in(project, directories[i], file);

        /* Many files share a base name. */
        if (!file->identity->is_relative && !span_find(find.end, SPAN("/")))
            continue;
        compare_finds(project, file, first, find);
        if (find.file && (!first.file || find.end.size > first.end.size))
            first = find;
    }
}

static void look_around_inputs(struct project *project, const struct suspect *suspect)
{
    struct file *file = suspect->file;
    struct find one = find_beside(project, suspect->inputs[0], file);

    if (!one.file)
        return;
    struct find at_top = find_in(project, project->top, file);

    if (file->identity->is_relative || !at_top.file || at_top.end.size < one.end.size)
        compare_finds(project, file, one, find_beside(project, suspect->inputs[1], file));
}

static bool has_lines_beyond(const struct project *project, const struct file *file,
                             const struct disk_node *source)
{
    uint64_t lines;

    if (!sources_count_lines(project->sources, source->path, &lines))
        return false;
    for (size_t i = 0; i < file->sections.count; i++)
        for (size_t k = 0; k < file->sections.items[i]->lines.count; k++)
            if (file->sections.items[i]->lines.items[k].number > lines)
                return true;
    return false;
}

/* Reports that were collected in one directory have lost the place that told them apart. */
static void look_in_packages(struct project *project, const disk_node_list *packages,
                             struct file *file)
{
    struct find at_top = find_in(project, project->top, file);

    if (!at_top.file || has_lines_beyond(project, file, at_top.file))
        look_in(project, packages->items, packages->count, file, at_top);
}

/* A generated file is often gone, but the inputs' other files tell where they start. */
static void compare_starts(struct project *project, const struct suspect *suspect)
{
    const struct disk_node *one = suspect->inputs[0]->start, *other = suspect->inputs[1]->start;
    struct file *file = suspect->file;

    if (!one || !other || one == other || !file->identity->is_relative || file->identity->exists)
        return;
    char *paths[] = { xformat("%s/%s", one->path, file->written),
                      xformat("%s/%s", other->path, file->written) };

    warn(project, file, paths[0], paths[1], SPAN(""));
    free(paths[0]);
    free(paths[1]);
}

/* Also starts the count of inputs again, for the next coverage. */
static struct suspect take_suspect(struct file *file)
{
    struct suspect suspect = { 0 };

    for (size_t i = 0; i < file->identities.count; i++) {
        struct answer *answer = (struct answer *)file->identities.items[i];

        if (answer->inputs[0] != answer->inputs[1] && file->sections.count > 0)
            suspect = (struct suspect){ file, { answer->inputs[0], answer->inputs[1] } };
        answer->inputs[0] = answer->inputs[1] = NULL;
    }
    return suspect;
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp((*(struct file *const *)a)->key.text, (*(struct file *const *)b)->key.text);
}

void warn_of_namesakes(struct project *project, const struct coverage *coverage)
{
    VEC(struct file *) unplaced = { 0 };

    for (size_t i = 0; i < coverage->files.count; i++) {
        struct suspect suspect = take_suspect(coverage->files.items[i]);
        struct file *file = suspect.file;

        if (!file)
            continue;
        compare_starts(project, &suspect);
        look_around_inputs(project, &suspect);
        if (file->identity->is_relative)
            look_in(project, project->roots.items, sources_roots(project->sources)->count, file,
                    (struct find){ 0 });
        if (!file->is_contested &&
            (file->lines_differ || (file->identity->is_relative && !file->identity->exists)))
            VEC_PUSH(unplaced, file);
    }
    disk_node_list packages = unplaced.count > 0 ? list_packages(project) : (disk_node_list){ 0 };

    VEC_SORT(unplaced, compare_keys);
    for (size_t i = 0; i < MIN(unplaced.count, MOST_PROBED_FILES); i++)
        look_in_packages(project, &packages, unplaced.items[i]);
    free(packages.items);
    free(unplaced.items);
}
