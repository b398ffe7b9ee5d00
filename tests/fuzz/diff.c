/* Unified diffs. */
#include "covfold/read/diff.h"

#include "fuzz.h"

static void assert_edits_ascend(const struct diff_file *file)
{
    struct edit before = { 0 };

    for (size_t i = 0; i < file->edits.count; i++) {
        struct edit edit = file->edits.items[i];

        assert(before.old_end <= edit.old_start && edit.old_start <= edit.old_end);
        assert(before.new_end <= edit.new_start && edit.new_start <= edit.new_end);
        assert(edit.old_start == edit.old_end ||
               !diff_move_line(file, &(uint32_t){ edit.old_start }));
        assert(edit.new_start == edit.new_end || diff_adds_line(file, edit.new_start));
        before = edit;
    }
}

static void fuzz(struct span input, const struct runtime *rt)
{
    struct diff diff = { 0 };

    if (diff_parse(rt->diag, input, "input", &diff))
        for (size_t i = 0; i < diff.files.count; i++)
            assert_edits_ascend(&diff.files.items[i]);
    diff_free(&diff);
}
