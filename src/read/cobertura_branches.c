#include "cobertura_branches.h"

enum {
    MAX_BRANCHES_A_LINE = 100000,
    /* A few bytes can claim many branches. Beyond a first allowance, each must have its byte. */
    FREE_BRANCHES = 1000000,
};

void fractions_add(struct fractions *fractions, struct fraction fraction)
{
    size_t count = fractions->waiting.count;
    const char *previous = count > 0 ? fractions->waiting.items[count - 1].path : NULL;

    fraction.path = previous && strcmp(previous, fraction.path) == 0
                        ? previous
                        : arena_copy(&fractions->paths, span_of(fraction.path));
    VEC_PUSH(fractions->waiting, fraction);
}

static int compare_paths(const struct fraction *a, const struct fraction *b)
{
    return a->path == b->path ? 0 : strcmp(a->path, b->path);
}

static int compare_fractions(const void *a, const void *b)
{
    const struct fraction *left = a, *right = b;
    int order = compare_paths(left, right);

    return order ? order : COMPARE(left->line, right->line);
}

/* Sums the fractions of one line. */
static struct fraction take_line(const struct fraction **next, const struct fraction *end)
{
    struct fraction sum = *(*next)++;

    for (; *next < end && compare_fractions(&sum, *next) == 0; ++*next) {
        sum.branches.hit = add_counts(sum.branches.hit, (*next)->branches.hit);
        sum.branches.found = add_counts(sum.branches.found, (*next)->branches.found);
        sum.ran |= (*next)->ran;
    }
    return sum;
}

static void make_branches(struct fractions *fractions, const struct xml_input *input,
                          const struct fraction *sum, struct draft *draft)
{
    if (sum->branches.found > MAX_BRANCHES_A_LINE ||
        fractions->branches_made + sum->branches.found > FREE_BRANCHES + input->bytes_read) {
        diag_error(input->diag, FAULT_FORMAT, (struct place){ input->name, sum->input_line },
                   "more branches than a line, or a report of this size, may have");
        return;
    }
    fractions->branches_made += sum->branches.found;
    for (unsigned id = 0; id < sum->branches.found; id++)
        VEC_PUSH(draft->records.branches,
                 (struct branch){ .count = id < sum->branches.hit,
                                  .block = ANONYMOUS_BLOCK,
                                  .line = sum->line,
                                  .id = id,
                                  .flags = sum->ran ? BRANCH_EVALUATED : 0 });
}

void fractions_flush(struct fractions *fractions, const struct xml_input *input,
                     const struct strings *roots, struct coverage *coverage)
{
    struct draft draft = { 0 };

    if (fractions->waiting.count == 0)
        return;
    VEC_SORT(fractions->waiting, compare_fractions);
    const struct fraction *next = fractions->waiting.items, *end = next + fractions->waiting.count;
    while (next < end) {
        struct fraction sum = take_line(&next, end);

        make_branches(fractions, input, &sum, &draft);
        if (next == end || compare_paths(&sum, next) != 0)
            coverage_add(coverage, &draft,
                         &(struct section_origin){
                             .path = span_of(sum.path), .input = input->name, .roots = roots });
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
