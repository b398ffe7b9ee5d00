/* object.h - what goes into a reader of counters, and what comes out. */
#pragma once

#include "covfold/model/draft.h"
#include "covfold/model/identity.h"

/* The GCC release whose file format is used. Clang claims 4.8 or 11.1. */
struct format_version {
    unsigned major, minor;
};

/* One translation unit. The paths are absolute. */
struct object {
    char *notes;    /* the .gcno */
    char *counters; /* the .gcda, or NULL for zero counts */
    size_t number;  /* its place in the capture, whatever the batches are */
    uint64_t size;  /* of the notes, which foretells the work */
    uint64_t counters_size;
    int64_t time;                  /* of the counters, or else of the notes; see file_time() */
    struct format_version version; /* known once the notes have been checked */
    bool by_clang;                 /* likewise */
};

struct objects {
    struct object *items;
    size_t count, capacity;
};

void object_free(struct object *object);
void objects_free(struct objects *objects);

/* The file that messages about an object name. */
static inline struct place object_place(const struct object *object)
{
    return (struct place){ .file = object->counters ? object->counters : object->notes };
}

/* The path of the notes without ".gcno". */
static inline struct span object_stem(const struct object *object)
{
    return (struct span){ object->notes, strlen(object->notes) - strlen(".gcno") };
}

/* What is wanted besides lines. */
struct record_rules {
    bool functions, branches, conditions;
    bool unexecuted_blocks; /* a line without branches that ran only in part counts 0 */
};

struct source_draft {
    char *path; /* as the compiler saw it */
    struct draft draft;
    const struct file_identity *file; /* once it is known; NULL if it is left out */
};

/* The records of one object. All zeros is an empty one. */
struct object_records {
    VEC(struct source_draft) sources;
    char *compile_directory; /* NULL if unknown */
    bool negative_counts;    /* there were some, and they were taken as 0 */
    struct span estimated;   /* the name of a function whose counters, by Clang, do not add up */
};

/* Adds an empty source without a path. The result is valid until the next call. */
struct source_draft *object_records_add_source(struct object_records *records);
/* Leaves the records empty and usable. */
void object_records_free(struct object_records *records);

enum { MAX_CONDITIONS = 64 }; /* in one expression: GCC's own limit */

/* Adds the conditions of one expression. `missed` has, for each sense, a bit for each condition
 * that was not shown to matter; GCC tells no more. The indexes go on from those of the line's
 * `earlier` expressions that have as many. */
void draft_add_conditions(struct draft *draft, uint32_t line, uint32_t count, uint32_t earlier,
                          const uint64_t missed[static 2]);

/* Whether a tracefile can hold `text` as a path or a name. */
bool fits_tracefile(struct span text);
