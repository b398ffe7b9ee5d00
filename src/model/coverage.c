#include "covfold/model/coverage.h"

#include "covfold/base/parallel.h"
#include "file.h"

struct coverage *coverage_new(const struct merge_options *merge)
{
    struct coverage *coverage = xcalloc(1, sizeof *coverage);

    coverage->merge = *merge;
    coverage->measured = INT64_MAX;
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
    free(coverage->left_out.items);
    free(coverage->lacking.items);
    free(coverage->tests.items);
    name_set_free(&coverage->test_names);
    arena_free(&coverage->arena);
    name_set_free(&coverage->paths);
    pthread_mutex_destroy(&coverage->lock);
    free(coverage);
}

static void drop_unwanted(struct draft *draft, const struct merge_options *merge)
{
    if (merge->drop[METRIC_FUNCTIONS])
        draft->records.functions.count = 0;
    if (merge->drop[METRIC_BRANCHES])
        draft->records.branches.count = 0;
    if (merge->drop[METRIC_CONDITIONS])
        draft->records.conditions.count = 0;
    if (merge->drop[METRIC_REGIONS]) {
        draft->records.regions.count = 0;
        draft->traits &= ~(TRAIT_REGIONS | TRAIT_LOST_REGIONS);
    }
    if (merge->drop_checksums)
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

static struct file *find_file(struct coverage *coverage, const struct file_identity *identity)
{
    lock_briefly(&coverage->lock);
    struct file *file = coverage_find(coverage, identity->key);
    if (!file) {
        file = file_new(identity);
        name_set_add(&coverage->paths, &file->key);
        VEC_PUSH(coverage->files, file);
    }
    pthread_mutex_unlock(&coverage->lock);
    return file;
}

struct known_test {
    struct name name;
    uint32_t index;
};

static uint32_t index_of_test(struct coverage *coverage, const struct section_origin *origin)
{
    struct span name = origin->test.size > 0 && !coverage->merge.tests_are_inputs
                           ? origin->test
                           : span_of(origin->input);

    lock_briefly(&coverage->lock);
    bool is_new;
    struct known_test *test =
        name_intern(&coverage->test_names, &coverage->arena, name, sizeof *test, &is_new);

    if (is_new) {
        test->index = (uint32_t)coverage->tests.count;
        VEC_PUSH(coverage->tests, &test->name);
    }
    pthread_mutex_unlock(&coverage->lock);
    return test->index;
}

void coverage_add(struct coverage *coverage, struct draft *draft, struct section_origin origin)
{
    const struct merge_options *merge = &coverage->merge;
    struct file *file = find_file(coverage, origin.file);
    uint32_t test = merge->keep_footprints ? index_of_test(coverage, &origin) : NO_FOOTPRINT;

    drop_unwanted(draft, merge);
    if (!origin.file->is_excluded && !section_is_empty(&draft->records)) {
        struct span name = merge->forget_test_names ? SPAN("") : span_trim(origin.test);

        if (merge->lcov_test_names)
            clean_test_name(&draft->test, name);
        else
            buffer_set(&draft->test, name);
        file_add(file, draft, &origin, merge, test);
    }
    draft_clear(draft);
}

void coverage_add_lacking(struct coverage *coverage, const struct file_identity *file)
{
    lock_briefly(&coverage->lock);
    VEC_PUSH(coverage->lacking, file);
    pthread_mutex_unlock(&coverage->lock);
}

static void finish_lacking(struct coverage *coverage)
{
    const struct file_identity **files = coverage->lacking.items;
    size_t kept = 0;

    VEC_SORT(coverage->lacking, identity_compare);
    for (size_t i = 0; i < coverage->lacking.count; i++)
        if (!identity_is_deleted(files[i]) && !files[i]->is_excluded &&
            !coverage_find(coverage, files[i]->key) &&
            (kept == 0 || identity_compare(&files[kept - 1], &files[i]) != 0))
            files[kept++] = files[i];
    coverage->lacking.count = kept;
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
    file_finish(work->coverage->files.items[index], work->coverage, work->diag);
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
            VEC_PUSH(coverage->left_out, file->identity);
            file_free(file);
            continue;
        }
        totals_add(&coverage->totals, &file->totals);
        name_set_add(&coverage->paths, &file->key);
        coverage->files.items[kept++] = file;
    }
    coverage->files.count = kept;
    VEC_SORT(coverage->files, compare_paths);
    finish_lacking(coverage);
    /* Later steps find files by their paths. */
    for (size_t i = 1; i < kept; i++)
        assert(compare_paths(&coverage->files.items[i - 1], &coverage->files.items[i]) < 0);
    return true;
}

struct file *coverage_find(const struct coverage *coverage, struct name key)
{
    return name_set_find(&coverage->paths, &key);
}

void coverage_doubt_regions(const struct coverage *coverage, struct doubts *doubts,
                            struct diag *diag)
{
    struct doubt doubt = { FAULT_UNSUPPORTED, .figures = DOUBTED_REGIONS };

    for (size_t i = 0; i < coverage->files.count; i++)
        if (coverage->files.items[i]->traits & TRAIT_LOST_REGIONS)
            VEC_PUSH(doubt.files, coverage->files.items[i]->identity);
    if (doubt.files.count == 0)
        return;
    doubt.text =
        xformat("the regions of %s%s are left out, since some inputs have none; a .covfold file "
                "keeps them where a tracefile does not",
                doubt.files.items[0]->from_top, doubt.files.count > 1 ? " and others" : "");
    if (coverage->totals.of[METRIC_REGIONS].found > 0) {
        doubts_add(doubts, diag, doubt);
    } else {
        diag_note(diag, doubt.fault, NOWHERE, "%s", doubt.text);
        free(doubt.text);
        free(doubt.files.items);
    }
}
