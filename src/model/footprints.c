#include "covfold/model/footprints.h"

struct key {
    uint64_t metric_and_line, first, second;
};

struct adding {
    struct footprints *footprints;
    VEC(uint64_t) words;
};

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
    }
    while (adding->words.count <= point->index / WORD_BITS)
        VEC_PUSH(adding->words, 0);
    adding->words.items[point->index / WORD_BITS] |= UINT64_C(1) << point->index % WORD_BITS;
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
    if (adding.words.count == 0)
        return;
    struct span words = { (const char *)adding.words.items, adding.words.count * sizeof(uint64_t) };
    const struct name *bits =
        name_intern(&footprints->bit_sets, &footprints->arena, words, sizeof *bits, NULL);

    VEC_PUSH(footprints->all, (struct footprint){ (const uint64_t *)(const void *)bits->text,
                                                  (uint32_t)adding.words.count, test });
    free(adding.words.items);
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
    name_set_free(&footprints->keys);
    name_set_free(&footprints->bit_sets);
    arena_free(&footprints->arena);
    free(footprints);
}
