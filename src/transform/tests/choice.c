#include "covfold/transform/test_choice.h"

/* Of one file's points. */
struct tally {
    uint64_t *counted, *open; /* those that count, and of them those that no chosen test has hit */
    uint32_t *hitters;        /* for each, how many chosen tests hit it */
};

/* One test's points in one file. */
struct mark {
    const struct footprint *footprint;
    const struct tally *tally;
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

static void *new_zeros(struct arena *arena, size_t size)
{
    return memset(arena_alloc(arena, size), 0, size);
}

static void score_file(struct choosing *work, const struct file *file, bool keeps_marks)
{
    struct footprints *footprints = file->footprints;
    size_t count = howmany(footprints->points.count, WORD_BITS);
    uint64_t *counted = new_zeros(&work->arena, 5 * count * sizeof *counted);
    uint64_t *open = counted + count, *lines = open + count, *seen = lines + count,
             *sole = seen + count;
    struct tally *tally = arena_alloc(&work->arena, sizeof *tally);

    *tally = (struct tally){ counted, open,
                             new_zeros(&work->arena, footprints->points.count * sizeof(uint32_t)) };
    for (size_t i = 0; i < footprints->points.count; i++) {
        uint64_t bit = (uint64_t)(point_record(footprints->points.items[i], file->all) != NULL)
                       << i % WORD_BITS;

        open[i / WORD_BITS] = counted[i / WORD_BITS] |= bit;
        lines[i / WORD_BITS] |= footprints->points.items[i]->metric == METRIC_LINES ? bit : 0;
    }
    footprints_join(footprints);
    for (size_t i = 0; i < footprints->all.count; i++)
        for (size_t k = 0; k < footprints->all.items[i].word_count; k++) {
            struct point_word word = footprints->all.items[i].words[k];
            uint64_t bits = word.bits & lines[word.index];

            sole[word.index] = (sole[word.index] & ~bits) | (bits & ~seen[word.index]);
            seen[word.index] |= bits;
        }
    for (size_t i = 0; i < footprints->all.count; i++) {
        const struct footprint *footprint = &footprints->all.items[i];
        struct candidate *test = &work->tests[footprint->test];

        test->row.hit += footprint_count(footprint, lines);
        test->row.unique += footprint_count(footprint, sole);
        if (keeps_marks)
            VEC_PUSH(test->marks, (struct mark){ footprint, tally });
    }
}

static uint64_t gain_of(const struct candidate *test)
{
    uint64_t gain = 0;

    for (size_t i = 0; i < test->marks.count; i++)
        gain += footprint_count(test->marks.items[i].footprint, test->marks.items[i].tally->open);
    return gain;
}

static void take(const struct candidate *test)
{
    for (size_t i = 0; i < test->marks.count; i++) {
        struct mark mark = test->marks.items[i];

        for (struct point_cursor at = { .footprint = mark.footprint }; point_next(&at);) {
            mark.tally->open[at.point / WORD_BITS] &= ~(UINT64_C(1) << at.point % WORD_BITS);
            mark.tally->hitters[at.point]++;
        }
    }
}

/* Unless it is the only chosen test that hits some point which counts. Returns whether it did. */
static bool put_back(const struct candidate *test)
{
    for (size_t i = 0; i < test->marks.count; i++) {
        struct mark mark = test->marks.items[i];

        for (struct point_cursor at = { .footprint = mark.footprint }; point_next(&at);)
            if (mark.tally->hitters[at.point] == 1 &&
                mark.tally->counted[at.point / WORD_BITS] >> at.point % WORD_BITS & 1)
                return false;
    }
    for (size_t i = 0; i < test->marks.count; i++) {
        struct mark mark = test->marks.items[i];

        for (struct point_cursor at = { .footprint = mark.footprint }; point_next(&at);)
            mark.tally->hitters[at.point]--;
    }
    return true;
}

typedef VEC(struct candidate *) candidates;

static int compare_gains(const void *a, const void *b)
{
    const struct candidate *left = *(struct candidate *const *)a,
                           *right = *(struct candidate *const *)b;

    return left->gain != right->gain ? COMPARE(right->gain, left->gain)
                                     : strcmp(left->row.name, right->row.name);
}

/* Makes it a heap again, with the best first, after a change of its first test. */
static void sink_first(candidates *heap)
{
    struct candidate **tests = heap->items;

    for (size_t at = 0, child; (child = 2 * at + 1) < heap->count; at = child) {
        struct candidate *sinking = tests[at];

        child += child + 1 < heap->count && compare_gains(&tests[child + 1], &tests[child]) < 0;
        if (compare_gains(&sinking, &tests[child]) <= 0)
            break;
        tests[at] = tests[child];
        tests[child] = sinking;
    }
}

/* Takes the test that adds most until none adds any, and then drops those that later ones have
 * made needless. The smallest set is NP-hard to find. */
static void keep_minimal(struct choosing *work)
{
    candidates heap = { 0 }, taken = { 0 };

    for (size_t i = 0; i < work->coverage->tests.count; i++) {
        work->tests[i].gain = work->is_chosen[i] ? gain_of(&work->tests[i]) : 0;
        work->is_chosen[i] = false;
        VEC_PUSH(heap, &work->tests[i]);
    }
    VEC_SORT(heap, compare_gains);
    /* A test's gain only falls, so one that still leads when it is counted again is the best. */
    for (; heap.count > 0 && heap.items[0]->gain > 0; sink_first(&heap)) {
        struct candidate *best = heap.items[0];
        uint64_t claimed = best->gain;

        best->gain = gain_of(best);
        if (best->gain == claimed) {
            take(best);
            VEC_PUSH(taken, best);
            best->gain = 0;
        }
    }
    for (size_t i = taken.count; i-- > 0;)
        work->is_chosen[taken.items[i]->row.test] = !put_back(taken.items[i]);
    free(heap.items);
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
