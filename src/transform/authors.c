#include "covfold/transform/authors.h"

#include <inttypes.h>

#define UNKNOWN SPAN("Unknown")

static size_t limits_of(const struct age_bins *bins, const uint32_t **limits)
{
    static const uint32_t usual[] = { 7, 30, 180 };

    *limits = bins->limits.count > 0 ? bins->limits.items : usual;
    return bins->limits.count > 0 ? bins->limits.count : COUNT_OF(usual);
}

size_t age_bin_of(const struct age_bins *bins, uint64_t days)
{
    const uint32_t *limits;
    size_t count = limits_of(bins, &limits), bin = 0;

    while (bin < count && days > limits[bin])
        bin++;
    return bin;
}

static char *label_of(const struct age_bins *bins, size_t bin)
{
    const uint32_t *limits;
    size_t count = limits_of(bins, &limits);

    if (bin < bins->labels.count)
        return xstrdup(bins->labels.items[bin]);
    if (bin == 0)
        return xformat("Up to %" PRIu32 " days", limits[0]);
    if (bin == count)
        return xformat("Over %" PRIu32 " days", limits[bin - 1]);
    return xformat("%" PRIu32 " to %" PRIu32 " days", limits[bin - 1] + 1, limits[bin]);
}

struct sorting {
    const struct file *file;
    const struct age_bins *bins;
    int64_t now;
    struct grouping *authors, *ages;
    VEC(struct group *) of_bin;
};

static struct group *author_of(void *context, uint32_t line)
{
    const struct sorting *sorting = context;
    const struct commit *commit = commit_of_line(sorting->file, line);

    return grouping_group(sorting->authors, commit ? span_of(commit->author) : UNKNOWN);
}

static struct group *age_of(void *context, uint32_t line)
{
    const struct sorting *sorting = context;
    const struct commit *commit = commit_of_line(sorting->file, line);

    return commit
               ? sorting->of_bin.items[age_bin_of(sorting->bins, commit_age(commit, sorting->now))]
               : grouping_group(sorting->ages, UNKNOWN);
}

void group_by_commits(const struct coverage *coverage, const struct age_bins *bins, int64_t now,
                      struct grouping *authors, struct grouping *ages)
{
    struct sorting sorting = { .bins = bins, .now = now, .authors = authors, .ages = ages };

    for (size_t bin = 0; bin <= age_bin_of(bins, UINT64_MAX); bin++) {
        char *label = label_of(bins, bin);

        VEC_PUSH(sorting.of_bin, grouping_group(ages, span_of(label)));
        free(label);
    }
    for (size_t i = 0; i < coverage->files.count; i++) {
        sorting.file = coverage->files.items[i];
        group_records(coverage, sorting.file, author_of, &sorting);
        group_records(coverage, sorting.file, age_of, &sorting);
    }
    grouping_sort(authors);
    free(sorting.of_bin.items);
}
