#include "file_order.h"

/* A file without that kind of data comes last. */
static double key_of(const struct file *file, unsigned order)
{
    if (order == SORT_BY_MISSED)
        return -(double)missed_lines_of(&file->totals);
    assert(order >= SORT_BY_RATE && order < SORT_BY_RATE + METRICS);
    struct ratio ratio = file->totals.of[order - SORT_BY_RATE];

    return ratio.found > 0 ? ratio_rate(ratio) : 200;
}

struct ranked {
    double key;
    const struct file *file;
};

static int compare_ranked(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    int result = COMPARE(a->key, b->key);

    return result ? result : strcmp(a->file->path.text, b->file->path.text);
}

const struct file **files_in_order(const struct output_subject *subject)
{
    size_t count = subject->coverage->files.count;
    const struct file **files = xcalloc(count + 1, sizeof(struct file *));
    unsigned order = subject->options.summary->order;
    VEC(struct ranked) ranking = { 0 };

    for (size_t i = 0; i < count; i++) {
        files[i] = subject->coverage->files.items[i];
        if (order != SORT_BY_NAME)
            VEC_PUSH(ranking, (struct ranked){ key_of(files[i], order), files[i] });
    }
    VEC_SORT(ranking, compare_ranked);
    for (size_t i = 0; i < ranking.count; i++)
        files[i] = ranking.items[i].file;
    free(ranking.items);
    return files;
}
