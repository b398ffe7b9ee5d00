/* names.c - what the files of a coverage are called, and what is doubtful about them. */
#include "covfold/base/path.h"
#include "state.h"

/* Whether the relative paths start from different directories. Copies count for the top, unless
 * they all lie in the one root: a package may well share a file's text with the top. */
static bool roots_differ(const struct project *project, const struct coverage *coverage)
{
    const char *root = NULL;
    bool has_copies = false;

    for (size_t i = 0; i < coverage->files.count; i++) {
        const struct file *file = coverage->files.items[i];
        for (size_t k = 0; k < file->identities.count; k++) {
            const struct file_identity *identity = file->identities.items[k];
            has_copies |= identity->is_copied;
            if (!identity->root || identity->is_copied)
                continue;
            if (root && root != identity->root && strcmp(root, identity->root) != 0)
                return true;
            root = identity->root;
        }
    }
    return has_copies && root && strcmp(root, project->top->path) != 0 &&
           (project->has_more_copies || strcmp(root, project->copies->path) != 0);
}

static int compare_written(const void *a, const void *b)
{
    const struct file *x = *(struct file *const *)a, *y = *(struct file *const *)b;
    int order = strcmp(x->written, y->written);

    return order ? order : strcmp(x->from_top, y->from_top);
}

/* The files with relative paths, by the way that they are written. */
static file_list list_relative(const struct coverage *coverage)
{
    file_list files = { 0 };

    for (size_t i = 0; i < coverage->files.count; i++) {
        const struct file *file = coverage->files.items[i];
        if (file->sections.count > 0 && !path_is_absolute(span_of(file->written)))
            VEC_PUSH(files, file);
    }
    VEC_SORT(files, compare_written);
    return files;
}

static bool has_root_but_top(const struct project *project, const struct coverage *coverage)
{
    for (size_t i = 0; i < coverage->files.count; i++) {
        const struct file *file = coverage->files.items[i];
        for (size_t k = 0; k < file->identities.count; k++)
            if (file->identities.items[k]->root &&
                file->identities.items[k]->root != project->top->path)
                return true;
    }
    return false;
}

/* Whether one path means two files. Warns where one of them is only a guess. */
static bool paths_collide(const struct project *project, const struct coverage *coverage)
{
    file_list files = list_relative(coverage);
    bool collide = false;

    for (size_t i = 1; i < files.count; i++) {
        const struct file *a = files.items[i - 1], *b = files.items[i];
        if (strcmp(a->written, b->written) != 0)
            continue;
        collide = true;
        if (a->identity->exists != b->identity->exists)
            diag_warn(project->diag, FAULT_PATH, NOWHERE,
                      "%s is %s in one input, but is not found from another, and is kept apart; "
                      "--root-of PATTERN=DIR says where an input's paths start",
                      a->written, a->identity->exists ? a->from_top : b->from_top);
    }
    free(files.items);
    return collide;
}

/* lcov adds up whatever has one path. */
static void warn_of_two_files(const struct project *project, const struct file *file)
{
    const struct file_identity *other = NULL;

    for (size_t i = 0; i < file->identities.count; i++) {
        const struct file_identity *identity = file->identities.items[i];
        if (identity->exists && strcmp(identity->location, file->identity->location) != 0 &&
            (!other || strcmp(identity->from_top, other->from_top) < 0))
            other = identity;
    }
    if (other && file->sections.count > 0)
        diag_warn(project->diag, FAULT_PATH, NOWHERE,
                  "%s means both %s and %s, whose counts are added up; `covfold merge` keeps "
                  "them apart",
                  file->written, file->from_top, other->from_top);
}

/* Where they are not merged, src/a.c and /top/src/a.c must not get one name. */
static void set_twins_apart(const struct coverage *coverage)
{
    for (size_t i = 0; i < coverage->files.count; i++) {
        struct file *file = coverage->files.items[i];
        const struct file *twin = coverage_find(coverage, name_key(span_of(file->from_top)));
        if (twin && twin != file && twin->sections.count > 0)
            file->from_top = file->identity->location;
    }
}

/* A compiler records $PWD, which may lead to the top through a link. */
static const char *top_as_spelled(struct project *project, const struct coverage *coverage)
{
    struct span best = SPAN("");

    for (size_t i = 0; i < coverage->files.count; i++) {
        const struct file *file = coverage->files.items[i];
        struct span written = span_of(file->written), end = span_of(file->from_top);
        if (written.data[0] != '/' || written.size <= end.size || !span_ends_with(written, end))
            continue;
        struct span directory = { written.data, written.size - end.size - 1 };
        if (span_equal(directory, span_of(project->top->path)))
            return project->top->path;
        if ((best.size == 0 || span_compare(directory, best) < 0) && directory.size > 0 &&
            disk_find(&project->disk, NULL, directory) == project->top)
            best = directory;
    }
    return best.size > 0 ? arena_copy(&project->arena, best) : project->top->path;
}

void project_name_files(struct project *project, struct coverage *coverage)
{
    const struct path_options *options = project->options;

    pthread_mutex_lock(&project->lock);
    coverage->top = top_as_spelled(project, coverage);
    if (options->as_written) {
        set_twins_apart(coverage);
    } else if (options->as_lcov) {
        for (size_t i = 0; i < coverage->files.count; i++)
            warn_of_two_files(project, coverage->files.items[i]);
    } else {
        bool collide = has_root_but_top(project, coverage) && paths_collide(project, coverage);
        if (collide || options->from_top || roots_differ(project, coverage))
            coverage_name_from_top(coverage);
        warn_of_namesakes(project, coverage);
    }
    pthread_mutex_unlock(&project->lock);
}

/* Pairing two coverages. */

static int compare_path_to_written(const void *path, const void *file)
{
    return strcmp(path, (*(const struct file *const *)file)->written);
}

/* The one file of the list that is written so, or NULL. */
static const struct file *only_file_written(const file_list *files, const char *path)
{
    const struct file **found = files->count > 0 ? bsearch(path, files->items, files->count,
                                                           sizeof *found, compare_path_to_written)
                                                 : NULL;

    if (!found || (found > files->items && strcmp(found[-1]->written, path) == 0) ||
        (found + 1 < files->items + files->count && strcmp(found[1]->written, path) == 0))
        return NULL;
    return *found;
}

/* Whether the files were found in several directories, other than the one that names start from. */
static bool spans_packages(const file_list *files)
{
    const char *root = NULL;

    for (size_t i = 0; i < files->count; i++) {
        const struct file *file = files->items[i];
        if (!file->identity->root || strcmp(file->written, file->from_top) == 0)
            continue;
        if (root && strcmp(root, file->identity->root) != 0)
            return true;
        root = file->identity->root;
    }
    return false;
}

/* A baseline is seldom kept where it was made, so its relative paths lead nowhere, or into an
 * older checkout. Equal paths then pair, unless they may be namesakes in two packages. */
const struct file **project_pair_files(const struct coverage *coverage,
                                       const struct coverage *other)
{
    const struct file **pairs = xcalloc(coverage->files.count + 1, sizeof(struct file *));
    file_list ours = list_relative(coverage), theirs = list_relative(other);
    bool has_packages = spans_packages(&ours) || spans_packages(&theirs);

    for (size_t i = 0; i < coverage->files.count; i++) {
        const struct file *file = coverage->files.items[i];

        pairs[i] = coverage_find(other, file->key);
        if (pairs[i] || only_file_written(&ours, file->written) != file)
            continue;
        const struct file *alike = only_file_written(&theirs, file->written);
        if (alike && !coverage_find(coverage, alike->key) &&
            !(has_packages && alike->identity->exists && file->identity->exists))
            pairs[i] = alike;
    }
    free(ours.items);
    free(theirs.items);
    return pairs;
}
