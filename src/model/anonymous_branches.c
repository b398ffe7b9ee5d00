#include "anonymous_branches.h"

typedef VEC(uint32_t) line_numbers;

static bool is_anonymous(const struct branch *branch)
{
    return branch->block == ANONYMOUS_BLOCK;
}

/* Appends, in order, the lines that have branches of both sorts. */
static void find_mixed_lines(const struct section *all, line_numbers *mixed)
{
    for (size_t i = 1; i < all->branches.count; i++) {
        const struct branch *branch = &all->branches.items[i];

        if (is_anonymous(branch) != is_anonymous(branch - 1) && branch->line == branch[-1].line)
            VEC_PUSH(*mixed, branch->line);
    }
}

static void drop_anonymous(struct section *section, const line_numbers *mixed)
{
    size_t kept = 0, next = 0;

    for (size_t i = 0; i < section->branches.count; i++) {
        const struct branch *branch = &section->branches.items[i];

        while (next < mixed->count && mixed->items[next] < branch->line)
            next++;
        if (!is_anonymous(branch) || next == mixed->count || mixed->items[next] != branch->line)
            section->branches.items[kept++] = *branch;
    }
    table_shrink(&section->branches.table, kept);
}

bool file_drop_anonymous_branches(struct file *file)
{
    line_numbers mixed = { 0 };

    find_mixed_lines(file->all, &mixed);
    for (size_t i = 0; mixed.count > 0 && i < file->sections.count; i++)
        drop_anonymous(file->sections.items[i], &mixed);
    free(mixed.items);
    return mixed.count > 0;
}
