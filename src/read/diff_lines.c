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

uint32_t diff_move_line(const struct diff_file *file, uint32_t old_line)
{
    if (!file)
        return old_line;
    if (!file->path[DIFF_NEW])
        return 0;
    size_t passed = edits_before(file, DIFF_OLD, old_line);
    if (passed < file->edits.count && file->edits.items[passed].old_start <= old_line)
        return 0;
    if (passed == 0)
        return old_line;
    const struct edit *last = &file->edits.items[passed - 1];
    uint64_t moved = (uint64_t)last->new_end + (old_line - last->old_end);
    return moved <= UINT32_MAX ? (uint32_t)moved : 0;
}

bool diff_touches(const struct diff_file *file, uint32_t first, uint32_t last)
{
    if (!file)
        return false;
    size_t passed = edits_before(file, DIFF_NEW, first);
    return passed < file->edits.count && file->edits.items[passed].new_start <= last;
}
