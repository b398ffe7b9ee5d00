/* coverage.h - the merged model.
 * Readers call coverage_add() from any thread. After coverage_finish() the fields may be read,
 * and nothing more is added. A transform edits the sections in place and finishes again. */
#pragma once

#include <pthread.h>

#include "covfold/base/buffer.h"
#include "covfold/base/runtime.h"
#include "covfold/model/draft.h"
#include "covfold/model/totals.h"

struct file {
    struct name path;               /* normalised (path.h): its identity, and what reports show */
    char *spelling;                 /* the shortest way that inputs wrote it, for tracefiles */
    VEC(struct section *) sections; /* by test name; none is empty */
    const struct section *all;      /* the sections merged */
    struct totals totals;           /* of `all` */
    TABLE(struct stamp) checksums;  /* by line, one for a line at most */
    TABLE(struct stamp) versions;   /* one at most */

    /* The model's own. */
    pthread_mutex_t lock;
    struct section merged;
    struct name_set tests, names;
    struct interned *first_function;
    struct arena arena;
    const char **demangled;
};

/* What coverage_add() keeps. All zeros keeps everything. */
struct intake {
    bool drop[METRICS]; /* lines cannot be dropped */
    bool drop_checksums;
    bool forget_test_names;
    /* May rewrite a path as written, or refuse it. Called from any thread. */
    bool (*admit)(void *context, struct buffer *path);
    void *admit_context;
};

struct coverage {
    VEC(struct file *) files; /* by path; none is empty */
    struct totals totals;
    bool fold_aliases; /* set before finishing; see section_totals() */
    struct intake intake;

    /* The model's own. */
    pthread_mutex_t lock;
    struct name_set paths;
};

struct coverage *coverage_new(const struct intake *intake);
/* Accepts NULL. */
void coverage_free(struct coverage *coverage);

struct section_origin {
    struct span path;  /* as written */
    struct span test;  /* as written: it is cut at a comma, and punctuation becomes '_' */
    const char *input; /* for messages */
};

/* Merges `draft` in and clears it. The result does not depend on the order of the calls. */
void coverage_add(struct coverage *coverage, struct draft *draft,
                  const struct section_origin *origin);

/* Orders everything, drops empty sections and files, reports conflicting checksums and versions,
 * and derives `all` and the totals. Returns whether the run goes on. */
MUST_CHECK bool coverage_finish(struct coverage *coverage, const struct runtime *rt);

/* Looks up a normalised path in a finished coverage. Returns NULL if it is not there. */
struct file *coverage_find(const struct coverage *coverage, struct span path);

/* The file's own copy of `text`: within a file, equal names are the same pointer. */
const struct name *file_intern(struct file *file, struct span text);

/* The file's section for a test, which is added if need be. */
struct section *file_section(struct file *file, struct span test);

/* Demangles every function of a finished coverage, once, for file_function_name(). */
void coverage_demangle(struct coverage *coverage, const struct runtime *rt);
/* The name to show for all->functions.items[index]: demangled, if that was done and worked. */
struct span file_function_name(const struct file *file, size_t index);
