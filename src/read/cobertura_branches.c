#include "cobertura_branches.h"

void fractions_add(struct fractions *fractions, const char *path, struct fraction fraction)
{
    size_t count = fractions->waiting.count;
    const char *previous = count > 0 ? fractions->waiting.items[count - 1].path : NULL;

    path = previous && strcmp(previous, path) == 0 ? previous
                                                   : arena_copy(&fractions->paths, span_of(path));
    VEC_PUSH(fractions->waiting, (struct placed_fraction){ path, fraction });
}

static int compare_paths(const char *a, const char *b)
{
    return a == b ? 0 : strcmp(a, b);
}

static int compare_places(const void *a, const void *b)
{
    const struct placed_fraction *left = a, *right = b;
    int order = compare_paths(left->path, right->path);

    return order ? order : COMPARE(left->fraction.line, right->fraction.line);
}

/* Sums the fractions of one line. */
static struct placed_fraction take_line(const struct placed_fraction **next,
                                        const struct placed_fraction *end)
{
    struct placed_fraction sum = *(*next)++;

    for (; *next < end && compare_places(&sum, *next) == 0; ++*next) {
        const struct fraction *more = &(*next)->fraction;
        struct ratio *branches = &sum.fraction.branches;

        branches->hit = add_counts(branches->hit, more->branches.hit);
        branches->found = add_counts(branches->found, more->branches.found);
        sum.fraction.ran |= more->ran;
    }
    return sum;
}

void fractions_flush(struct fractions *fractions, struct input *input)
{
    struct draft draft = { 0 };

    if (fractions->waiting.count == 0)
        return;
    VEC_SORT(fractions->waiting, compare_places);
    const struct placed_fraction *next = fractions->waiting.items;
    for (const struct placed_fraction *end = next + fractions->waiting.count; next < end;) {
        struct placed_fraction sum = take_line(&next, end);

        input_add_fraction(input, &draft, &sum.fraction);
        if (next == end || compare_paths(sum.path, next->path) != 0)
            input_add(input, &draft, span_of(sum.path));
    }
    draft_free(&draft);
    fractions->waiting.count = 0;
    arena_clear(&fractions->paths);
}

void fractions_free(struct fractions *fractions)
{
    free(fractions->waiting.items);
    arena_free(&fractions->paths);
}
