#include "measured.h"

#include <ctype.h>

#include "covfold/base/path.h"

/* Orders by bytes from the end, looking at no more than `limit` of them. */
static int compare_ends(struct span a, struct span b, size_t limit)
{
    size_t a_size = MIN(a.size, limit), b_size = MIN(b.size, limit);

    for (size_t i = 1; i <= MIN(a_size, b_size); i++) {
        int order =
            tolower((unsigned char)a.data[a.size - i]) - tolower((unsigned char)b.data[b.size - i]);
        if (order != 0)
            return order;
    }
    return COMPARE(a_size, b_size);
}

static int compare_measured(const void *a, const void *b)
{
    const struct measured *x = a, *y = b;
    int order = compare_ends(x->absolute, y->absolute, SIZE_MAX);

    if (order == 0)
        order = COMPARE(!x->file, !y->file);
    return order ? order : strcmp(y->identity->key.text, x->identity->key.text);
}

struct measured_files measured_list(struct project *project, const struct coverage *coverage,
                                    struct arena *arena)
{
    struct measured_files files = { .count = coverage->files.count + coverage->left_out.count };

    files.items = xcalloc(files.count + 1, sizeof *files.items);
    for (size_t i = 0; i < files.count; i++) {
        const struct file *file = i < coverage->files.count ? coverage->files.items[i] : NULL;
        const struct file_identity *identity =
            file ? file->identity : coverage->left_out.items[i - coverage->files.count];
        struct measured *measured = &files.items[i];

        *measured = (struct measured){ span_of(identity->location), identity, file,
                                       identity->exists, false };
        /* A diff needs its files found even if the inputs' paths are not looked up. */
        if (project->options->as_written) {
            measured->exists = disk_find_file(&project->disk, project->top, measured->absolute);
            disk_resolve(&project->disk, project->top, measured->absolute, &project->location);
            measured->absolute = span_of(arena_copy(arena, buffer_span(&project->location)));
        }
    }
    qsort(files.items, files.count, sizeof *files.items, compare_measured);
    return files;
}

/* The index of the first file that ends with `end`; or with `past`, the one after the last. */
static size_t seek(struct measured_files files, struct span end, bool past)
{
    size_t low = 0, high = files.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (compare_ends(files.items[middle].absolute, end, end.size) < (int)past)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct measured_files measured_ending_with(struct measured_files files, struct span end)
{
    size_t first = seek(files, end, false);

    return (struct measured_files){ files.items + first, seek(files, end, true) - first };
}

bool ends_with_names(struct span path, struct span end, bool any_case)
{
    if (any_case ? compare_ends(path, end, end.size) != 0 : !span_ends_with(path, end))
        return false;
    return path.size == end.size ||
           (!path_is_absolute(end) && path.data[path.size - end.size - 1] == '/');
}
