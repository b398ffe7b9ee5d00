/* namesakes.c - warns where several inputs may mean different files by one path.
 * Shards name every file again too, so it takes two different files that the path may mean. */
#include "covfold/model/path.h"
#include "state.h"

/* These bound a search that only serves a warning. */
enum { MOST_PROBED_FILES = 32, MOST_PROBED_DIRECTORIES = 500, LEVELS_ABOVE_INPUT = 3 };

/* A file that several inputs name, none of which lies beside it. */
struct suspect {
    struct file *file;
    const struct input *inputs[2];
};

/* Where packages usually lie: at the top, and one or two levels below it. */
static entry_list list_packages(struct project *project)
{
    entry_list found = { 0 };

    disk_list_directories(&project->disk, project->top, &found);
    for (size_t i = 0, count = found.count; i < count && found.count < MOST_PROBED_DIRECTORIES; i++)
        if (!span_ends_with(span_of(found.items[i]->path), SPAN("/node_modules")))
            disk_list_directories(&project->disk, found.items[i], &found);
    found.count = MIN(found.count, MOST_PROBED_DIRECTORIES);
    VEC_PUSH(found, project->top);
    return found;
}

static void list_surroundings(const struct project *project, const struct suspect *suspect,
                              entry_list *found)
{
    found->count = 0;
    for (size_t i = 0; i < sources_roots(project->sources)->count; i++)
        VEC_PUSH(*found, project->roots.items[i]);
    for (size_t i = 0; i < COUNT_OF(suspect->inputs); i++) {
        struct entry *at = suspect->inputs[i]->directory;
        for (int level = 0; level < LEVELS_ABOVE_INPUT && at != project->top; level++) {
            VEC_PUSH(*found, at);
            at = at->parent;
        }
    }
}

static struct span from_top(const struct project *project, struct span path)
{
    struct span below;

    return path_is_below(path, span_of(project->top->path), &below) ? below : path;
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
              file->written, SPAN_ARG(from_top(project, span_of(one))),
              SPAN_ARG(from_top(project, span_of(other))), cure ? cure : "");
    free(cure);
}

/* Returns whether any of the directories has `end` of the file's path. */
static bool look_for_end(struct project *project, const entry_list *directories, struct file *file,
                         struct span end)
{
    const struct entry *first = NULL;

    for (size_t i = 0; i < directories->count && !file->is_contested; i++) {
        struct entry *found = disk_find_file(&project->disk, directories->items[i], end);

        if (found && first && found != first &&
            !(file->identity->exists && is_copy_of(project, found, first)))
            warn(project, file, first->path, found->path, span_between(file->written, end.data));
        first = first ? first : found;
    }
    return first;
}

/* An absolute path is of another machine, so its longest end that is found stands for it. */
static void look_in(struct project *project, const entry_list *directories, struct file *file)
{
    struct span rest = span_of(file->written), name;

    if (!path_is_absolute(rest)) {
        look_for_end(project, directories, file, rest);
        return;
    }
    while (span_take_field(&rest, '/', &name) && rest.size > 0)
        if (look_for_end(project, directories, file, rest))
            return;
}

/* A generated file is often gone, but the inputs' other files tell where they start. */
static void compare_starts(struct project *project, const struct suspect *suspect)
{
    const struct entry *one = suspect->inputs[0]->start, *other = suspect->inputs[1]->start;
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
    entry_list directories = { 0 };

    for (size_t i = 0; i < coverage->files.count; i++) {
        struct suspect suspect = take_suspect(coverage->files.items[i]);
        struct file *file = suspect.file;

        if (!file)
            continue;
        compare_starts(project, &suspect);
        list_surroundings(project, &suspect, &directories);
        look_in(project, &directories, file);
        /* Reports that were collected in one directory have lost the place that told them apart. */
        if (!file->is_contested &&
            (file->lines_differ || (file->identity->is_relative && !file->identity->exists)))
            VEC_PUSH(unplaced, file);
    }
    free(directories.items);
    directories = unplaced.count > 0 ? list_packages(project) : (entry_list){ 0 };
    VEC_SORT(unplaced, compare_keys);
    for (size_t i = 0; i < MIN(unplaced.count, MOST_PROBED_FILES); i++)
        look_in(project, &directories, unplaced.items[i]);
    free(directories.items);
    free(unplaced.items);
}
