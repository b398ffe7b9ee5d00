#include "running_blocks.h"

#include <inttypes.h>

#define V8_CURE                                                                                    \
    "give all shards' NODE_V8_COVERAGE files to one `c8 report`, or measure with Istanbul (nyc)"

/* The blocks that are on more than one line. */
struct clashes {
    size_t count; /* SIZE_MAX if the blocks are no running numbers at all */
    const struct branch *first, *second;
};

static struct clashes find_clashes(const struct section *section, size_t enough)
{
    /* Filters may have left gaps between the numbers. */
    size_t room = 4 * section->branches.count + 256;
    const struct branch **of_block = xcalloc(room, sizeof *of_block);
    struct clashes clashes = { 0 };

    for (size_t i = 0; i < section->branches.count && clashes.count < enough; i++) {
        const struct branch *branch = &section->branches.items[i];

        if (branch->block == ANONYMOUS_BLOCK)
            continue;
        if (branch->block < 0 || (uint64_t)branch->block >= room) {
            clashes.count = SIZE_MAX;
            break;
        }
        const struct branch *known = of_block[branch->block];

        if (known && known->line != branch->line && clashes.count++ == 0) {
            clashes.first = known;
            clashes.second = branch;
        }
        of_block[branch->block] = branch;
    }
    free(of_block);
    return clashes;
}

/* V8 has a block for each branch. */
static bool looks_like_v8(const struct section *section)
{
    for (size_t i = 0; i < section->branches.count; i++)
        if (section->branches.items[i].id != 0 || branch_label(&section->branches.items[i]))
            return false;
    return true;
}

/* An earlier merge of V8's shards has the clashes already, but each shard began with block 0. */
static bool runs_through_file(const struct section *section)
{
    struct clashes clashes = find_clashes(section, 1);

    return clashes.count == 0 ||
           (clashes.first && clashes.first->block > 0 && looks_like_v8(section));
}

static void note_ranges(struct file *file, const struct section *added)
{
    uint64_t print = 0;

    for (size_t i = 0; i < added->branches.count; i++) {
        const struct branch *branch = &added->branches.items[i];
        uint64_t key = (uint64_t)branch->line << 32 | (uint32_t)branch->block;

        if (branch_numbering(branch) == OF_V8)
            print += name_key((struct span){ (const char *)&key, sizeof key }).hash;
    }
    if (print && file->range_print && print != file->range_print)
        file->traits |= TRAIT_UNEVEN_RANGES;
    file->range_print = file->range_print ? file->range_print : print;
}

void file_note_blocks(struct file *file, const struct draft *draft)
{
    const struct section *added = &draft->records;
    const struct branch *branches = added->branches.items;
    size_t count = added->branches.count, next = 1;

    if (count > 0 && !(draft->traits & TRAIT_UNLOADED) &&
        (draft->traits & TRAIT_UTF16 || branch_numbering(branches) == OF_V8))
        note_ranges(file, added);
    if (file->blocks == BLOCKS_OTHER || count == 0 || branches->block == ANONYMOUS_BLOCK)
        return;
    while (next < count && branches[next].line == branches->line)
        next++;
    if (next == count)
        return;
    bool runs_through = branches[next].block != branches->block && runs_through_file(added);

    file->blocks = runs_through ? BLOCKS_RUN_THROUGH_FILE : BLOCKS_OTHER;
}

/* The doubt's text, or NULL. */
static char *describe_clash(const struct file *file)
{
    struct clashes clashes = find_clashes(file->all, 2);
    bool is_v8 = looks_like_v8(file->all);

    /* One clash in other data may be chance. */
    if (!clashes.first || (!is_v8 && clashes.count < 2))
        return NULL;
    return xformat("the inputs number the branches of %s differently (block %" PRId64
                   " is on lines %" PRIu32 " and %" PRIu32 "), so its branch figures are wrong; %s",
                   file->identity->from_top, (int64_t)clashes.first->block, clashes.first->line,
                   clashes.second->line,
                   is_v8 ? "V8 numbers them anew in each run: " V8_CURE
                         : "measure every shard from the same source, with the same tools");
}

/* The doubt's text, or NULL. */
static char *describe_uneven_ranges(const struct file *file)
{
    for (size_t i = 0; i < file->all->branches.count; i++) {
        const struct branch *branch = &file->all->branches.items[i];

        if (branch_numbering(branch) == OF_V8 && branch_is_missed(branch))
            return xformat("the inputs list different branches of %s, so one that seems missed may "
                           "have run; V8 lists them anew in each run: " V8_CURE,
                           file->identity->from_top);
    }
    return NULL;
}

void coverage_doubt_running_blocks(const struct coverage *coverage, unsigned figures,
                                   struct doubts *doubts, struct diag *diag)
{
    for (size_t i = 0; i < coverage->files.count; i++) {
        const struct file *file = coverage->files.items[i];
        char *text = file->traits & TRAIT_UNEVEN_RANGES        ? describe_uneven_ranges(file)
                     : file->blocks == BLOCKS_RUN_THROUGH_FILE ? describe_clash(file)
                                                               : NULL;

        if (text)
            doubt_file(doubts, diag, FAULT_BRANCH, figures, file->identity, text);
    }
}
