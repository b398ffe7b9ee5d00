/* grouping.h - coverage shared out among authors, ages or owners. */
#pragma once

#include "covfold/model/changes.h"

/* One record, as it is counted. */
struct counted_record {
    enum metric metric;
    uint32_t line;
    bool is_hit;
    enum change change; /* without a diff or baseline, everything is new */
};

typedef void record_fn(void *context, struct counted_record record);

/* Visits each metric's records in the order of their lines. `changes` may be NULL. */
void file_each_record(const struct coverage *coverage, const struct changes *changes,
                      const struct file *file, record_fn *visit, void *context);

/* What a group has of one file. */
struct share {
    const struct file *file;
    struct totals totals;
    VEC(struct line_range) lines[2]; /* runs of missed lines and of hit ones, each of one commit */
};

struct group {
    struct name name;
    struct totals totals;
    VEC(struct share) shares; /* in the order of the coverage's files */
};

/* All zeros is an empty one. */
struct grouping {
    VEC(struct group *) groups;
    struct name_set names;
    struct arena arena;
};

enum grouping_kind { BY_OWNER, BY_AUTHOR, BY_AGE, GROUPINGS };

/* "owners", "authors" or "ages". */
const char *grouping_name(enum grouping_kind kind);

/* "Owner", "Author" or "Age". */
const char *grouping_heading(enum grouping_kind kind);

/* Adds the group if need be. */
struct group *grouping_group(struct grouping *grouping, struct span name);
/* Adds each record of the file to the group of its line. Files must come in order. */
void group_records(const struct coverage *coverage, const struct file *file,
                   struct group *(*group_of)(void *context, uint32_t line), void *context);
/* Puts the groups with the most missed lines first. */
void grouping_sort(struct grouping *grouping);
void grouping_free(struct grouping *grouping);
