#include "covfold/model/rival_branches.h"

bool section_has_rival_branches(const struct section *section)
{
    for (size_t i = 1; i < section->branches.count; i++) {
        const struct branch *branch = &section->branches.items[i];

        if (branch->line == branch[-1].line &&
            branch_numbering(branch) != branch_numbering(branch - 1))
            return true;
    }
    return false;
}

static bool outranks(struct ratio a, struct ratio b)
{
    if (a.hit * b.found != b.hit * a.found)
        return a.hit * b.found > b.hit * a.found;
    return a.hit != b.hit ? a.hit > b.hit : a.found < b.found;
}

/* Of one line's branches: a bit for each numbering that counts. */
static unsigned choose(const struct branch *branches, size_t count)
{
    struct ratio taken[NUMBERINGS] = { 0 };
    size_t records[NUMBERINGS] = { 0 };
    enum numbering best = 0;

    for (size_t i = 0; i < count; i++) {
        enum numbering numbering = branch_numbering(&branches[i]);

        records[numbering]++;
        if (!(branches[i].flags & BRANCH_UNREACHABLE))
            ratio_add(&taken[numbering], (struct ratio){ branches[i].count > 0, 1 });
    }
    /* One producer may mix numbers and texts. They are rivals only if they can be the same arms. */
    bool are_one = records[BY_NUMBER] != records[BY_TEXT] || records[BY_TEXT] < 2;

    if (are_one) {
        ratio_add(&taken[BY_NUMBER], taken[BY_TEXT]);
        records[BY_NUMBER] += records[BY_TEXT];
        records[BY_TEXT] = 0;
    }
    while (records[best] == 0)
        best++;
    for (enum numbering rival = best + 1; rival < NUMBERINGS; rival++)
        if (records[rival] > 0 && outranks(taken[rival], taken[best]))
            best = rival;
    return 1U << best | (unsigned)(are_one && best == BY_NUMBER) << BY_TEXT;
}

static bool is_one_block(const struct branch *arms, size_t count)
{
    return arms[0].block == arms[count - 1].block && arms[count - 1].id == count - 1;
}

bool branches_are_one_of_istanbul(const struct branch *a, const struct branch *b, size_t count)
{
    unsigned numberings = 1U << branch_numbering(a) | 1U << branch_numbering(b);

    return numberings == (1U << BY_NUMBER | 1U << OF_ISTANBUL) && is_one_block(a, count) &&
           is_one_block(b, count);
}

void section_drop_outranked_branches(struct section *section)
{
    struct branch *branches = section->branches.items;
    size_t count = section->branches.count, kept = 0;

    for (size_t first = 0, end = 0; first < count;) {
        while (end < count && branches[end].line == branches[first].line)
            end++;
        size_t half = (end - first) / 2;

        if (2 * half == end - first &&
            branches_are_one_of_istanbul(&branches[first], &branches[first + half], half))
            for (; first + half < end; first++)
                branch_combine(&branches[first + half], &branches[first]);
        for (unsigned chosen = choose(&branches[first], end - first); first < end; first++)
            if (chosen >> branch_numbering(&branches[first]) & 1)
                branches[kept++] = branches[first];
    }
    table_shrink(&section->branches.table, kept);
}
