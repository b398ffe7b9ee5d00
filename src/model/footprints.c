#include "covfold/model/footprints.h"

struct key {
    uint64_t metric_and_line, first, second;
};

struct adding {
    struct footprints *footprints;
    VEC(struct point_word) words; /* their bits are in `marked` until the end */
};

static void add_bits(struct adding *adding, struct point_word word)
{
    uint64_t *marked = &adding->footprints->marked.items[word.index];

    if (!*marked)
        VEC_PUSH(adding->words, word);
    *marked |= word.bits;
}

/* Ends `adding`, which has words. */
static struct footprint footprint_of(struct adding *adding, uint32_t test)
{
    struct footprints *footprints = adding->footprints;
    struct point_word *words = adding->words.items;

    for (size_t i = 0; i < adding->words.count; i++) {
        words[i].bits = footprints->marked.items[words[i].index];
        footprints->marked.items[words[i].index] = 0;
    }
    struct span bytes = { (const char *)words, adding->words.count * sizeof *words };
    const struct name *shared =
        name_intern(&footprints->bit_sets, &footprints->arena, bytes, sizeof *shared, NULL);

    free(words);
    return (struct footprint){ (const void *)shared->text, (uint32_t)adding->words.count, test };
}

/* Returns the point if it is new, for the caller to give it its record. */
static struct point *mark(struct adding *adding, enum metric metric, uint32_t line, uint64_t first,
                          uint64_t second)
{
    struct footprints *footprints = adding->footprints;
    struct key bytes = { (uint64_t)metric << 32 | line, first, second };
    bool is_new;
    struct point *point =
        name_intern(&footprints->keys, &footprints->arena,
                    (struct span){ (const char *)&bytes, sizeof bytes }, sizeof *point, &is_new);

    if (is_new) {
        point->index = (uint32_t)footprints->points.count;
        point->metric = metric;
        VEC_PUSH(footprints->points, point);
        if (point->index % WORD_BITS == 0)
            VEC_PUSH(footprints->marked, 0);
    }
    add_bits(adding, (struct point_word){ UINT64_C(1) << point->index % WORD_BITS,
                                          point->index / WORD_BITS });
    return is_new ? point : NULL;
}

static void mark_records(struct adding *adding, const struct section *records)
{
    struct point *point;

    for (size_t i = 0; i < records->lines.count; i++) {
        const struct line *it = &records->lines.items[i];

        if (it->count > 0 && (point = mark(adding, METRIC_LINES, it->number, 0, 0)))
            point->line = *it;
    }
    for (size_t i = 0; i < records->functions.count; i++) {
        const struct function *it = &records->functions.items[i];

        if (it->calls > 0 &&
            (point = mark(adding, METRIC_FUNCTIONS, it->line, (uintptr_t)it->name, 0)))
            point->function = *it;
    }
    for (size_t i = 0; i < records->branches.count; i++) {
        const struct branch *it = &records->branches.items[i];
        uint64_t place = (uint64_t)it->block << 24 | it->id;

        if (it->count > 0 &&
            (point = mark(adding, METRIC_BRANCHES, it->line, place, (uintptr_t)branch_label(it))))
            point->branch = *it;
    }
    for (size_t i = 0; i < records->conditions.count; i++) {
        const struct condition *it = &records->conditions.items[i];
        uint64_t place = (uint64_t)it->group_size << 32 | it->index;

        if (it->count > 0 && (point = mark(adding, METRIC_CONDITIONS, it->line, place, it->sense)))
            point->condition = *it;
    }
    for (size_t i = 0; i < records->regions.count; i++) {
        const struct region *it = &records->regions.items[i];

        if (it->count > 0 &&
            (point = mark(adding, METRIC_REGIONS, 0, it->text.start, it->text.end)))
            point->region = *it;
    }
}

void footprints_add(struct footprints *footprints, uint32_t test, const struct section *records,
                    const struct section *section)
{
    struct adding adding = { .footprints = footprints };
    struct point *point = section ? mark(&adding, METRICS, 0, (uintptr_t)section, 0) : NULL;

    if (point)
        point->section = section;
    mark_records(&adding, records);
    if (adding.words.count > 0)
        VEC_PUSH(footprints->all, footprint_of(&adding, test));
}

static int compare_tests(const void *a, const void *b)
{
    return COMPARE(((const struct footprint *)a)->test, ((const struct footprint *)b)->test);
}

void footprints_join(struct footprints *footprints)
{
    struct footprint *all = footprints->all.items;
    size_t kept = 0;

    VEC_SORT(footprints->all, compare_tests);
    for (size_t first = 0, end = 0; first < footprints->all.count; first = end) {
        struct adding adding = { .footprints = footprints };

        while (end < footprints->all.count && all[end].test == all[first].test)
            end++;
        for (size_t i = first; end - first > 1 && i < end; i++)
            for (size_t k = 0; k < all[i].word_count; k++)
                add_bits(&adding, all[i].words[k]);
        all[kept++] = adding.words.count > 0 ? footprint_of(&adding, all[first].test) : all[first];
    }
    footprints->all.count = kept;
}

uint64_t footprint_count(const struct footprint *footprint, const uint64_t *points)
{
    uint64_t count = 0;

    for (size_t i = 0; i < footprint->word_count; i++)
        count += (uint64_t)__builtin_popcountll(footprint->words[i].bits &
                                                points[footprint->words[i].index]);
    return count;
}

#define FIND_RECORD(table, record, compare)                                                        \
    ((table).count > 0 ? bsearch(record, (table).items, (table).count, sizeof *(record), compare)  \
                       : NULL)

const void *point_record(const struct point *point, const struct section *all)
{
    switch (point->metric) {
    case METRIC_LINES:
        return FIND_RECORD(all->lines, &point->line, line_compare);
    case METRIC_FUNCTIONS:
        return FIND_RECORD(all->functions, &point->function, function_compare);
    case METRIC_BRANCHES:
        return FIND_RECORD(all->branches, &point->branch, branch_compare);
    case METRIC_CONDITIONS:
        return FIND_RECORD(all->conditions, &point->condition, condition_compare);
    case METRIC_REGIONS:
        return FIND_RECORD(all->regions, &point->region, region_compare);
    default:
        return section_is_empty(point->section) ? NULL : point->section;
    }
}

void footprints_free(struct footprints *footprints)
{
    if (!footprints)
        return;
    free(footprints->points.items);
    free(footprints->all.items);
    free(footprints->marked.items);
    name_set_free(&footprints->keys);
    name_set_free(&footprints->bit_sets);
    arena_free(&footprints->arena);
    free(footprints);
}
