/* build.h - what the steps of a capture of LLVM's source-based coverage share. llvm.c has their
 * order. */
#pragma once

#include <stdatomic.h>

#include "../paths.h"
#include "image.h"
#include "mapping.h"
#include "segments.h"

struct source {
    struct name path; /* where it was found */
    const struct file_identity *file;
    size_t index;                   /* in the order that they were found in, which varies */
    bool is_wanted;                 /* neither excluded nor installed */
    const struct program *stand_in; /* if only outdated programs have it, the newest of them */

    pthread_mutex_t lock; /* of the draft */
    struct draft draft;
    atomic_bool is_since_18;     /* the compiler of any of its regions */
    struct region_sums *regions; /* by worker */
};

typedef VEC(struct source *) source_list;

/* A translation unit. */
struct unit {
    struct name reference; /* to its file list */
    const struct program *program;
    bool is_since_18;
    size_t file_count;
    struct unit_file {
        struct source *source; /* NULL for the first, which is a directory */
        struct span spelling;  /* as llvm-cov has it */
    } * files;
};

/* The sum of a program's profiles. */
struct runs {
    pthread_mutex_t lock;
    uint32_t version;           /* of their format; 0 if it never ran */
    const struct program *twin; /* one with the same layout, which may have written them; or NULL */
    uint64_t *counters;         /* NULL if the twin has them */
    char *bits;
};

/* Or a shared library. */
struct program {
    const char *path;
    struct image image;
    struct name_set units;
    source_list sources; /* each once */
    struct arena arena;
    struct runs runs;
    bool is_damaged, is_left_out;
    bool is_outdated; /* it only tells of the sources that it stands in for, as missed */
};

static inline bool program_tells_of(const struct program *program, const struct source *source)
{
    return source->is_wanted && (!program->is_outdated || source->stand_in == program);
}

static inline bool program_has_run(const struct program *program)
{
    return program->runs.version != 0;
}

#define DAMAGED_MAPPING "the coverage mapping of this program is damaged; build it again"

/* Reports it once, and leaves the program out. */
void program_report_damage(struct program *program, struct diag *diag);

struct llvm_build {
    const struct runtime *rt;
    const struct source_locator *locator;
    const char *test_name;
    struct coverage *coverage;
    VEC(struct program) programs; /* by path */
    pthread_mutex_t lock;         /* of the sources, while they are being found */
    struct waiting_sources sources;
    bool has_other_counts;    /* from .gcda files */
    const char *foreign_file; /* one that only LLVM's tools can read, or NULL */
};

/* units.c. Finds a program's units and their sources, or that it is damaged. On any thread. */
void program_find_sources(struct llvm_build *build, struct program *program);
/* The unit of a record, or NULL. */
const struct unit *program_unit(const struct program *program,
                                const struct function_record *record);

/* outdated.c. Marks the programs that are not of today's build. */
void build_find_outdated(struct llvm_build *build);

/* functions.c. Adds the records of the programs that are not left out. */
void build_add_records(struct llvm_build *build);

/* tools.c. The same by way of llvm-profdata and llvm-cov. */
void build_export(const struct llvm_build *build, const struct strings *profiles);
