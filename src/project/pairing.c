/* pairing.c - finds today's files in a baseline, or in the operand of a set operation. */
#include "covfold/base/path.h"
#include "covfold/project/project.h"

/* The files of the two coverages that inputs write with one relative path. */
struct namesakes {
    struct name written;
    const struct file *files[2];
    size_t counts[2];
};

/* A baseline is seldom kept where it was made, so its relative paths lead nowhere, or into an
 * older checkout. Equal paths then pair, if each side has one such file. But where some of its
 * relative paths lead to today's files, the others that are found are other files. */
const struct file **project_pair_files(const struct coverage *coverage,
                                       const struct coverage *other)
{
    const struct file **pairs = xcalloc(coverage->files.count + 1, sizeof(struct file *));
    const struct coverage *sides[] = { coverage, other };
    struct name_set paths = { 0 };
    struct arena arena = { 0 };
    bool is_of_this_tree = false;

    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        for (size_t i = 0; i < sides[side]->files.count; i++) {
            const struct file *file = sides[side]->files.items[i];
            struct span written = span_of(file->identity->written);

            if (path_is_absolute(written))
                continue;
            struct namesakes *alike = name_intern(&paths, &arena, written, sizeof *alike, NULL);

            alike->files[side] = file;
            alike->counts[side]++;
            is_of_this_tree |=
                side == 1 && file->identity->exists && coverage_find(coverage, file->key) != NULL;
        }
    }
    for (size_t i = 0; i < coverage->files.count; i++) {
        const struct file *file = coverage->files.items[i];
        const struct namesakes *alike = name_set_get(&paths, span_of(file->identity->written));

        pairs[i] = coverage_find(other, file->key);
        if (pairs[i] || !alike || alike->counts[0] != 1 || alike->counts[1] != 1)
            continue;
        const struct file *theirs = alike->files[1];

        if (!coverage_find(coverage, theirs->key) &&
            !(is_of_this_tree && theirs->identity->exists && file->identity->exists))
            pairs[i] = theirs;
    }
    name_set_free(&paths);
    arena_free(&arena);
    return pairs;
}
