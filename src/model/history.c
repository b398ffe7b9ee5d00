#include "covfold/model/history.h"

#include "covfold/base/text.h"

void build_add_name(struct buffer *out, const struct build *build)
{
    if (*build->label)
        buffer_add_string(out, build->label);
    else if (*build->commit)
        buffer_format(out, "%.8s", build->commit);
    else
        buffer_format(out, "%.*s", DATE_SIZE, time_text(build->time).text);
}

int directory_lines_compare(const void *a, const void *b)
{
    return strcmp(((const struct directory_lines *)a)->name,
                  ((const struct directory_lines *)b)->name);
}

struct ratio history_lines_in(const struct history *history, struct span directory,
                              bool with_nested)
{
    const struct directory_lines *items = history->directories.items;
    size_t low = 0, high = history->directories.count;
    struct ratio sum = { 0 };

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (span_compare(span_of(items[middle].name), directory) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < history->directories.count; low++) {
        struct span name = span_of(items[low].name);

        if (!(with_nested ? span_starts_with : span_equal)(name, directory))
            break;
        ratio_add(&sum, items[low].lines);
    }
    return sum;
}

void history_free(struct history *history)
{
    if (!history)
        return;
    free(history->lines.items);
    free(history->directories.items);
    buffer_free(&history->text);
    arena_free(&history->arena);
    free(history);
}
