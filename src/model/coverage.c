#include "covfold/model/coverage.h"

#include "covfold/base/parallel.h"
#include "covfold/model/path.h"
#include "file.h"

struct coverage *coverage_new(const struct intake *intake)
{
    struct coverage *coverage = xcalloc(1, sizeof *coverage);

    coverage->intake = *intake;
    pthread_mutex_init(&coverage->lock, NULL);
    return coverage;
}

void coverage_free(struct coverage *coverage)
{
    if (!coverage)
        return;
    for (size_t i = 0; i < coverage->files.count; i++)
        file_free(coverage->files.items[i]);
    free(coverage->files.items);
    name_set_free(&coverage->paths);
    pthread_mutex_destroy(&coverage->lock);
    free(coverage);
}

static void drop_unwanted(struct draft *draft, const struct intake *intake)
{
    if (intake->drop[METRIC_FUNCTIONS])
        draft->records.functions.count = 0;
    if (intake->drop[METRIC_BRANCHES])
        draft->records.branches.count = 0;
    if (intake->drop[METRIC_CONDITIONS])
        draft->records.conditions.count = 0;
    if (intake->drop_checksums)
        draft->checksums.count = 0;
}

/* As lcov does, except that names in other scripts stay whole, and so stay apart. */
static void clean_test_name(struct buffer *out, struct span test)
{
    out->size = 0;
    for (size_t i = 0; i < test.size && test.data[i] != ','; i++) {
        bool stays = is_word_char(test.data[i]) || test.data[i] & 0x80;
        buffer_add(out, stays ? (struct span){ test.data + i, 1 } : SPAN("_"));
    }
}

/* A tracefile must be able to hold the path: on one line, and with no space at its end. */
static void make_writable(struct buffer *path)
{
    for (size_t i = 0; i < path->size; i++)
        if (path->data[i] == '\n' || path->data[i] == '\r' || path->data[i] == '\0')
            path->data[i] = ' ';
    while (path->size > 0 && is_space(path->data[path->size - 1]))
        path->size--;
    if (path->size == 0)
        buffer_add_char(path, '.');
}

static struct file *find_file(struct coverage *coverage, struct span path)
{
    struct name key = name_key(path);

    pthread_mutex_lock(&coverage->lock);
    struct file *file = (struct file *)name_set_find(&coverage->paths, &key);
    if (!file) {
        file = file_new(&key);
        name_set_add(&coverage->paths, &file->path);
        VEC_PUSH(coverage->files, file);
    }
    pthread_mutex_unlock(&coverage->lock);
    return file;
}

void coverage_add(struct coverage *coverage, struct draft *draft,
                  const struct section_origin *origin)
{
    const struct intake *intake = &coverage->intake;

    drop_unwanted(draft, intake);
    draft->spelling.size = 0;
    buffer_add(&draft->spelling, origin->path);
    if ((!intake->admit || intake->admit(intake->admit_context, &draft->spelling)) &&
        !section_is_empty(&draft->records)) {
        make_writable(&draft->spelling);
        path_normalise(&draft->path, buffer_span(&draft->spelling));
        clean_test_name(&draft->test, intake->forget_test_names ? SPAN("") : origin->test);
        file_add(find_file(coverage, buffer_span(&draft->path)), draft, origin->input);
    }
    draft_clear(draft);
}

static int compare_paths(const void *a, const void *b)
{
    const struct file *const *left = a, *const *right = b;

    return strcmp((*left)->path.text, (*right)->path.text);
}

struct finishing {
    struct coverage *coverage;
    struct diag *diag;
};

static void finish_file(void *context, size_t index, unsigned worker)
{
    const struct finishing *work = context;

    (void)worker;
    file_finish(work->coverage->files.items[index], work->coverage->fold_aliases, work->diag);
}

bool coverage_finish(struct coverage *coverage, const struct runtime *rt)
{
    size_t kept = 0;

    parallel_for(rt, "Merging", coverage->files.count, finish_file,
                 &(struct finishing){ coverage, rt->diag });
    if (diag_stopped(rt->diag))
        return false;
    name_set_free(&coverage->paths);
    coverage->totals = (struct totals){ 0 };
    for (size_t i = 0; i < coverage->files.count; i++) {
        struct file *file = coverage->files.items[i];
        if (file->sections.count == 0) {
            file_free(file);
            continue;
        }
        totals_add(&coverage->totals, &file->totals);
        name_set_add(&coverage->paths, &file->path);
        coverage->files.items[kept++] = file;
    }
    coverage->files.count = kept;
    VEC_SORT(coverage->files, compare_paths);
    return true;
}

struct file *coverage_find(const struct coverage *coverage, struct span path)
{
    struct name key = name_key(path);

    return (struct file *)name_set_find(&coverage->paths, &key);
}
