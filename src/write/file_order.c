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

static int compare_files(const void *left, const void *right, void *order)
{
    const struct file *a = *(const struct file *const *)left,
                      *b = *(const struct file *const *)right;
    int result = COMPARE(key_of(a, *(unsigned *)order), key_of(b, *(unsigned *)order));

    return result ? result : strcmp(a->path.text, b->path.text);
}

const struct file **files_in_order(const struct output_subject *subject)
{
    size_t count = subject->coverage->files.count;
    const struct file **files = xcalloc(count + 1, sizeof(struct file *));
    unsigned order = subject->options.summary->order;

    for (size_t i = 0; i < count; i++)
        files[i] = subject->coverage->files.items[i];
    if (order != SORT_BY_NAME)
        qsort_r(files, count, sizeof(struct file *), compare_files, &order);
    return files;
}
