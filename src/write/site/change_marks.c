#include "change_marks.h"

static int compare_line(const void *line, const void *change)
{
    return COMPARE(*(const uint32_t *)line, ((const struct line_change *)change)->number);
}

static void add_change_cell(struct buffer *out, const void *data, uint32_t line,
                            const struct annotation *a)
{
    const struct page *page = data;
    const struct changes *changes = page->site->subject->changes;
    const struct file_changes *file = changes_of_file(changes, page->entry->file);
    const struct line_change *found =
        file->lines.count == 0
            ? NULL
            : bsearch(&line, file->lines.items, file->lines.count, sizeof *found, compare_line);

    (void)a;
    if (!found)
        return;
    enum change change = found->change;
    bool included = change == CHANGE_INCLUDED_HIT || change == CHANGE_INCLUDED_MISSED;

    if (!change_is_still(change) && (changes->has_baseline || !included))
        buffer_format(out, "<mark class=%s>%s</mark>", change_code(change), change_words(change));
}

struct line_column changes_column(const struct page *page)
{
    return (struct line_column){ add_change_cell, page };
}
