#include "covfold/model/coverage.h"

#include "covfold/base/parallel.h"
#include "covfold/base/path.h"
#include "file.h"

struct coverage *coverage_new(const struct merge_options *merge)
{
    struct coverage *coverage = xcalloc(1, sizeof *coverage);

    coverage->merge = *merge;
    coverage->top = "/";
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

void origin_spell(const struct section_origin *origin, size_t root, struct buffer *spelling)
{
    spelling->size = 0;
    if (origin->roots && root < origin->roots->count && !path_is_uri(origin->path)) {
        buffer_add_string(spelling, origin->roots->items[root]);
        path_decode_uri(spelling);
        char *base = xspandup(buffer_span(spelling));
        path_resolve(spelling, span_of(base), origin->path);
        free(base);
    } else {
        buffer_add(spelling, origin->path);
    }
}

static void add_identity(struct file *file, const struct file_identity *identity)
{
    for (size_t i = 0; i < file->identities.count; i++)
        if (file->identities.items[i] == identity)
            return;
    VEC_PUSH(file->identities, identity);
}

/* Without an identity, `path` is the key. */
static struct file *find_file(struct coverage *coverage, const struct file_identity *identity,
                              struct span path)
{
    struct name key = identity ? identity->key : name_key(path);

    lock_briefly(&coverage->lock);
    struct file *file = coverage_find(coverage, key);
    if (!file) {
        file = file_new(&key);
        file->keeps_versions = coverage->merge.keep_versions;
        name_set_add(&coverage->paths, &file->key);
        VEC_PUSH(coverage->files, file);
    }
    if (identity)
        add_identity(file, identity);
    pthread_mutex_unlock(&coverage->lock);
    return file;
}

struct known_test {
    struct name name;
    uint32_t index;
};

static uint32_t index_of_test(struct coverage *coverage, const struct section_origin *origin)
{
    struct span name = origin->test.size > 0 ? origin->test : span_of(origin->input);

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

void coverage_add(struct coverage *coverage, struct draft *draft,
                  const struct section_origin *origin)
{
    const struct merge_options *merge = &coverage->merge;
    const struct file_identity *identity = origin->identity;

    drop_unwanted(draft, merge);
    bool wanted = !section_is_empty(&draft->records);
    if (merge->identify && !identity) {
        identity = merge->identify(merge->admit_context, origin, &draft->spelling, &wanted);
    } else {
        origin_spell(origin, 0, &draft->spelling);
        path_make_writable(&draft->spelling);
        path_normalise(&draft->path, buffer_span(&draft->spelling));
    }
    struct file *file = find_file(coverage, identity, buffer_span(&draft->path));
    uint32_t test = merge->keep_footprints ? index_of_test(coverage, origin) : NO_FOOTPRINT;
    if (wanted) {
        clean_test_name(&draft->test, merge->forget_test_names ? SPAN("") : origin->test);
        file_add(file, draft, origin->input, test);
    }
    draft_clear(draft);
}

const struct file_identity *coverage_identify(struct coverage *coverage,
                                              const struct section_origin *origin)
{
    const struct merge_options *merge = &coverage->merge;
    struct buffer spelling = { 0 };
    bool wanted = true;
    const struct file_identity *identity =
        merge->identify ? merge->identify(merge->admit_context, origin, &spelling, &wanted) : NULL;

    buffer_free(&spelling);
    return identity;
}

/* Prefers one that exists, and then the shortest name within the top. */
static bool is_plainer(const struct file_identity *a, const struct file_identity *b)
{
    struct span x = span_of(a->from_top), y = span_of(b->from_top);
    int orders[] = {
        COMPARE(b->exists, a->exists), COMPARE(path_is_absolute(x), path_is_absolute(y)),
        COMPARE(x.size, y.size),       span_compare(x, y),
        strcmp(a->source, b->source),  strcmp(b->root ? b->root : "", a->root ? a->root : "")
    };

    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i] != 0)
            return orders[i] < 0;
    return false;
}

static const struct file_identity *choose_identity(struct file *file)
{
    if (file->identities.count == 0) {
        const char *path = file->key.text;
        struct file_identity *plain = arena_alloc(&file->arena, sizeof *plain);
        *plain = (struct file_identity){
            .key = file->key, .location = path, .from_top = path, .source = path
        };
        return plain;
    }
    const struct file_identity *best = file->identities.items[0];
    for (size_t i = 1; i < file->identities.count; i++)
        if (is_plainer(file->identities.items[i], best))
            best = file->identities.items[i];
    return best;
}

static void name_as_written(struct file *file, struct buffer *scratch)
{
    struct span key = name_span(&file->key);

    file->identity = choose_identity(file);
    file->from_top = file->identity->from_top;
    file->source = file->identity->source;
    path_normalise(scratch, span_of(file->spelling ? file->spelling : file->from_top));
    file->written = span_ends_with(key, buffer_span(scratch))
                        ? span_end(key) - scratch->size
                        : arena_copy(&file->arena, buffer_span(scratch));
    file->path = name_key(span_of(file->written));
}

void coverage_name_from_top(struct coverage *coverage)
{
    coverage->is_named_from_top = true;
    for (size_t i = 0; i < coverage->files.count; i++) {
        struct file *file = coverage->files.items[i];
        struct buffer spelling = { 0 };

        file->path = name_key(span_of(file->from_top));
        buffer_add_string(&spelling, file->from_top);
        path_make_writable(&spelling);
        free(file->spelling);
        file->spelling = xspandup(buffer_span(&spelling));
        buffer_free(&spelling);
    }
}

/* Names wait until all is read, since they depend on all the spellings. */
static void settle(struct coverage *coverage)
{
    struct buffer scratch = { 0 };

    for (size_t i = 0; i < coverage->files.count; i++)
        name_as_written(coverage->files.items[i], &scratch);
    buffer_free(&scratch);
    if (coverage->merge.settle)
        coverage->merge.settle(coverage->merge.admit_context, coverage);
    coverage->is_settled = true;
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

    if (!coverage->is_settled)
        settle(coverage);
    parallel_for(rt, "Merging", coverage->files.count, finish_file,
                 &(struct finishing){ coverage, rt->diag });
    if (diag_stopped(rt->diag))
        return false;
    name_set_free(&coverage->paths);
    coverage->totals = (struct totals){ 0 };
    for (size_t i = 0; i < coverage->files.count; i++) {
        struct file *file = coverage->files.items[i];
        if (file->sections.count == 0) {
            if (file->identities.count > 0)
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
    return true;
}

struct file *coverage_find(const struct coverage *coverage, struct name key)
{
    return name_set_find(&coverage->paths, &key);
}
