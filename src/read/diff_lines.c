/* diff_lines.c - follows line numbers through a file's edits. */
#include "covfold/read/diff.h"

/* The number of edits that end at or before `line` of that side. */
static size_t edits_before(const struct diff_file *file, enum diff_side side, uint32_t line)
{
    size_t low = 0, high = file->edits.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const struct edit *edit = &file->edits.items[middle];

        if ((side == DIFF_OLD ? edit->old_end : edit->new_end) <= line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool diff_move_line(const struct diff_file *file, uint32_t *line)
{
    if (!file)
        return true;
    if (!file->path[DIFF_NEW])
        return false;
    size_t passed = edits_before(file, DIFF_OLD, *line);
    if (passed < file->edits.count && file->edits.items[passed].old_start <= *line)
        return false;
    if (passed == 0)
        return true;
    const struct edit *last = &file->edits.items[passed - 1];
    return !__builtin_add_overflow(last->new_end, *line - last->old_end, line);
}

bool diff_adds_line(const struct diff_file *file, uint32_t line)
{
    if (!file)
        return false;
    size_t passed = edits_before(file, DIFF_NEW, line);
    return passed < file->edits.count && file->edits.items[passed].new_start <= line;
}
