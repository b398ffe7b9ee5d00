#include "covfold/transform/test_choice.h"

/* One test's points in one file. */
struct mark {
    const struct file *file;
    const struct footprint *footprint;
    uint64_t *open; /* the file's points that count, and that no chosen test has hit */
};

struct candidate {
    struct test_row row;
    VEC(struct mark) marks;
    uint64_t gain; /* the most that it can still add */
};

struct choosing {
    const struct coverage *coverage;
    struct candidate *tests; /* as the coverage has them */
    bool *is_chosen;
    struct arena arena;
};

static uint64_t *new_words(struct arena *arena, size_t count)
{
    return memset(arena_alloc(arena, count * sizeof(uint64_t)), 0, count * sizeof(uint64_t));
}

static uint64_t count_common(const struct footprint *footprint, const uint64_t *words)
{
    uint64_t count = 0;

    for (size_t i = 0; i < footprint->word_count; i++)
        count += (uint64_t)__builtin_popcountll(footprint->words[i] & words[i]);
    return count;
}

static int compare_footprints(const void *a, const void *b)
{
    return COMPARE(((const struct footprint *)a)->test, ((const struct footprint *)b)->test);
}

static void join_sections(struct footprints *footprints, size_t word_count)
{
    struct footprint *all = footprints->all.items;
    size_t kept = 0;

    VEC_SORT(footprints->all, compare_footprints);
    for (size_t i = 0, end; i < footprints->all.count; i = end) {
        struct footprint joined = all[i];

        for (end = i + 1; end < footprints->all.count && all[end].test == joined.test;)
            end++;
        if (end - i > 1) {
            uint64_t *words = new_words(&footprints->arena, word_count);

            for (size_t k = i; k < end; k++)
                for (size_t word = 0; word < all[k].word_count; word++)
                    words[word] |= all[k].words[word];
            joined = (struct footprint){ words, (uint32_t)word_count, joined.test };
        }
        all[kept++] = joined;
    }
    footprints->all.count = kept;
}

static void score_file(struct choosing *work, const struct file *file, bool keeps_marks)
{
    struct footprints *footprints = file->footprints;
    size_t count = howmany(footprints->points.count, WORD_BITS);
    uint64_t *open = new_words(&work->arena, 4 * count);
    uint64_t *lines = open + count, *seen = lines + count, *sole = seen + count;

    for (size_t i = 0; i < footprints->points.count; i++) {
        uint64_t bit = (uint64_t)(point_record(footprints->points.items[i], file->all) != NULL)
                       << i % WORD_BITS;

        open[i / WORD_BITS] |= bit;
        lines[i / WORD_BITS] |= footprints->points.items[i]->metric == METRIC_LINES ? bit : 0;
    }
    join_sections(footprints, count);
    for (size_t i = 0; i < footprints->all.count; i++)
        for (size_t k = 0; k < footprints->all.items[i].word_count; k++) {
            uint64_t word = footprints->all.items[i].words[k] & lines[k];

            sole[k] = (sole[k] & ~word) | (word & ~seen[k]);
            seen[k] |= word;
        }
    for (size_t i = 0; i < footprints->all.count; i++) {
        const struct footprint *footprint = &footprints->all.items[i];
        struct candidate *test = &work->tests[footprint->test];

        test->row.hit += count_common(footprint, lines);
        test->row.unique += count_common(footprint, sole);
        if (keeps_marks)
            VEC_PUSH(test->marks, (struct mark){ file, footprint, open });
    }
}

static uint64_t gain_of(const struct candidate *test)
{
    uint64_t gain = 0;

    for (size_t i = 0; i < test->marks.count; i++)
        gain += count_common(test->marks.items[i].footprint, test->marks.items[i].open);
    return gain;
}

static void take(const struct candidate *test)
{
    for (size_t i = 0; i < test->marks.count; i++) {
        struct mark mark = test->marks.items[i];

        for (size_t k = 0; k < mark.footprint->word_count; k++)
            mark.open[k] &= ~mark.footprint->words[k];
    }
}

/* A test's gain only falls, so one that still leads when it is counted again is the best. */
static struct candidate *best_candidate(const struct choosing *work)
{
    for (;;) {
        struct candidate *best = NULL;

        for (size_t i = 0; i < work->coverage->tests.count; i++) {
            struct candidate *test = &work->tests[i];

            if (test->gain > 0 &&
                (!best || test->gain > best->gain ||
                 (test->gain == best->gain && strcmp(test->row.name, best->row.name) < 0)))
                best = test;
        }
        uint64_t claimed = best ? best->gain : 0;

        if (!best || (best->gain = gain_of(best)) == claimed)
            return best;
    }
}

/* Whether the other chosen tests hit all that counts of this footprint. */
static bool is_covered_by_others(const struct choosing *work, const struct file *file,
                                 const struct footprint *own)
{
    const struct footprints *footprints = file->footprints;

    for (size_t k = 0; k < own->word_count; k++) {
        uint64_t word = own->words[k];

        for (size_t i = 0; word && i < footprints->all.count; i++) {
            const struct footprint *other = &footprints->all.items[i];

            if (other != own && work->is_chosen[other->test] && k < other->word_count)
                word &= ~other->words[k];
        }
        for (; word; word &= word - 1)
            if (point_record(
                    footprints->points.items[k * WORD_BITS + (size_t)__builtin_ctzll(word)],
                    file->all))
                return false;
    }
    return true;
}

/* Takes the test that adds most until none adds any, and then drops those that later ones have
 * made needless. The smallest set is NP-hard to find. */
static void keep_minimal(struct choosing *work)
{
    VEC(struct candidate *) taken = { 0 };

    for (size_t i = 0; i < work->coverage->tests.count; i++) {
        work->tests[i].gain = work->is_chosen[i] ? gain_of(&work->tests[i]) : 0;
        work->is_chosen[i] = false;
    }
    for (struct candidate *best; (best = best_candidate(work)); best->gain = 0) {
        take(best);
        work->is_chosen[best->row.test] = true;
        VEC_PUSH(taken, best);
    }
    for (size_t i = taken.count; i-- > 0;) {
        const struct candidate *test = taken.items[i];
        bool is_needed = false;

        for (size_t k = 0; !is_needed && k < test->marks.count; k++)
            is_needed = !is_covered_by_others(work, test->marks.items[k].file,
                                              test->marks.items[k].footprint);
        work->is_chosen[test->row.test] = is_needed;
    }
    free(taken.items);
}

static int compare_rows(const void *a, const void *b)
{
    return strcmp(((const struct test_row *)a)->name, ((const struct test_row *)b)->name);
}

struct test_rows tests_choose(const struct test_choice *choice,
                              const struct measured_change *change)
{
    const struct coverage *coverage = change->coverage;
    size_t count = coverage->tests.count;
    struct choosing work = { coverage, xcalloc(count + 1, sizeof *work.tests),
                             .is_chosen = xcalloc(count + 1, sizeof(bool)) };
    struct test_rows rows = { 0 };

    for (uint32_t i = 0; i < count; i++) {
        work.tests[i].row = (struct test_row){ coverage->tests.items[i]->text, .test = i };
        work.is_chosen[i] = !change->diff;
    }
    for (size_t i = 0; i < coverage->files.count; i++)
        if (coverage->files.items[i]->footprints)
            score_file(&work, coverage->files.items[i], choice->minimal);
    if (count == 1 && (change->diff || choice->minimal))
        diag_warn(change->rt->diag, FAULT_UNMAPPED, NOWHERE,
                  "the data has one test, so there is no choice; give each test its own input, or "
                  "capture it with --test-name");
    bool is_judged = !change->diff || tests_mark_changed(change, work.is_chosen);

    if (choice->minimal && is_judged)
        keep_minimal(&work);
    rows.is_every_test = !is_judged;
    for (size_t i = 0; i < count; i++) {
        /* A crash loses the counts, so nothing tells what such a test runs. */
        bool is_blind = choice->is_for_runner && change->diff && change->diff->files.count > 0 &&
                        work.tests[i].row.hit == 0;

        if (work.is_chosen[i] || is_blind)
            VEC_PUSH(rows, work.tests[i].row);
        free(work.tests[i].marks.items);
    }
    VEC_SORT(rows, compare_rows);
    free(work.tests);
    free(work.is_chosen);
    arena_free(&work.arena);
    return rows;
}
