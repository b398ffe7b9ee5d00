/* diff_lines.c - follows line numbers through a file's edits. */
#include "covfold/read/diff.h"

#include "covfold/model/records.h"

/* The number of edits that end at or before `line`, on the side whose `end` is given. */
#define EDITS_BEFORE(file, end, line) SEEK_LINE((file)->edits, end, (uint64_t)(line) + 1)

bool diff_move_line(const struct diff_file *file, uint32_t *line)
{
    if (!file)
        return true;
    if (!file->path[DIFF_NEW])
        return false;
    size_t passed = EDITS_BEFORE(file, old_end, *line);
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
    size_t passed = EDITS_BEFORE(file, new_end, line);
    return passed < file->edits.count && file->edits.items[passed].new_start <= line;
}

void diff_undo(const struct diff_file *file, struct span text, struct buffer *old)
{
    struct span deleted = file ? buffer_span(&file->deleted) : SPAN(""), line;
    size_t count = file ? file->edits.count : 0;
    uint32_t number = 1;

    old->size = 0;
    for (size_t i = 0; i <= count; i++) {
        struct edit edit =
            i < count ? file->edits.items[i] : (struct edit){ 0, 0, UINT32_MAX, UINT32_MAX };

        for (; number < edit.new_end && span_take_line(&text, &line); number++)
            if (number < edit.new_start)
                buffer_add_line(old, line);
        for (; edit.old_start < edit.old_end && span_take_field(&deleted, '\n', &line);
             edit.old_start++)
            buffer_add_line(old, line);
    }
}
