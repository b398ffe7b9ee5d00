/* coverage.h - the merged model.
 * Readers call coverage_add() from any thread. After coverage_finish() the fields may be read,
 * and nothing more is added. A transform edits the sections in place and finishes again. */
#pragma once

#include <pthread.h>

#include "covfold/base/buffer.h"
#include "covfold/base/runtime.h"
#include "covfold/model/doubts.h"
#include "covfold/model/draft.h"
#include "covfold/model/functions.h"
#include "covfold/model/identity.h"
#include "covfold/model/totals.h"

struct file {
    struct name key; /* its identity's */
    /* Of the paths that lead here, the one with the shortest spelling. */
    const struct file_identity *identity;
    struct name path;                   /* that spelling, normalised: what JSON and pages call it */
    VEC(struct section *) sections;     /* by test name; none is empty */
    const struct section *all;          /* the sections merged, with the branches that count */
    struct totals totals;               /* of `all` */
    struct counted_functions functions; /* of `all`, as they are counted */
    TABLE(struct checksum_record) checksums;    /* by line, one for a line at most */
    TABLE(struct checksum_record) versions;     /* one at most */
    TABLE(struct checksum_record) fingerprints; /* of the measured text; one at most */
    struct line_set excluded;           /* the lines that filters and markers have taken out */
    struct footprints *footprints;      /* if the merge options keep them; may be NULL */
    VEC(const struct commit *) commits; /* by line, if authors were asked for; see authorship.h */

    unsigned traits;         /* see enum trait */
    bool lacks_regions;      /* of some of its counts, so that it has none */
    bool lines_differ;       /* its inputs do not all measure the same lines */
    bool has_rival_branches; /* `all` lacks some of the sections' branches; see rival_branches.h */
    bool is_captured;
    bool has_fresh_counts; /* some are from no .covfold file, so their text may be fingerprinted */
    bool has_unknown_text; /* of some counts, that could not be done */
    /* In a baseline that is moved to today's lines: the count of the deleted line that was before
     * each of these. */
    VEC(struct line) after_deleted;

    /* The model's own. */
    pthread_mutex_t lock;
    struct section merged;
    struct name_set tests, names;
    uint64_t line_print;  /* of its first section */
    uint64_t range_print; /* of the first that has branches of V8 */
    struct arena arena;
    const char **demangled;
    enum { BLOCKS_UNSEEN, BLOCKS_RUN_THROUGH_FILE, BLOCKS_OTHER } blocks;
};

typedef VEC(const struct file *) file_list;

struct coverage;

/* What coverage_add() keeps. All zeros keeps everything. */
struct merge_options {
    bool drop[METRICS]; /* lines cannot be dropped */
    bool drop_checksums;
    bool keep_versions; /* a file may have several, for a --version-script to judge */
    bool forget_test_names;
    bool lcov_test_names;  /* a name is cut at a comma, and its punctuation becomes '_' */
    bool keep_footprints;  /* of each test, which is called by its input if it has no name */
    bool tests_are_inputs; /* of those footprints, whatever their names */
    bool packs;            /* the files that only one section has come for; see packing.h */
};

struct coverage {
    VEC(struct file *) files; /* by path; none is empty */
    struct totals totals;
    bool fold_aliases; /* set before finishing; see section_totals() */
    struct merge_options merge;
    VEC(const struct name *) tests; /* that footprints are of, in no order */
    int64_t measured;               /* when the oldest input was written (files.h), or INT64_MAX */
    /* Files that inputs name, but that are excluded or have no records left. */
    identity_list left_out;
    /* Files that were measured once, and whose counts could not be carried forward. */
    identity_list lacking;

    /* The model's own. */
    pthread_mutex_t lock;
    struct name_set paths, test_names;
    struct arena arena;
};

struct coverage *coverage_new(const struct merge_options *merge);
/* Accepts NULL. */
void coverage_free(struct coverage *coverage);

/* Where a section comes from. */
struct section_origin {
    const struct file_identity *file;
    struct span test; /* as written */
    const char *input;
};

/* Merges `draft` in and clears it. The result does not depend on the order of the calls. */
void coverage_add(struct coverage *coverage, struct draft *draft, struct section_origin origin);

/* Adds to `lacking`, on any thread. coverage_finish() drops repeats, and files that have counts. */
void coverage_add_lacking(struct coverage *coverage, const struct file_identity *file);

/* Orders everything, drops empty sections and files, reports conflicting checksums and versions,
 * and derives `all` and the totals. Returns whether the run goes on. */
MUST_CHECK bool coverage_finish(struct coverage *coverage, const struct runtime *rt);

/* Adds a doubt about `figures` for each file of a finished coverage whose inputs have given its
 * branches numbers that cannot be paired. */
void coverage_doubt_running_blocks(const struct coverage *coverage, unsigned figures,
                                   struct doubts *doubts, struct diag *diag);

/* Doubts the total of regions, if there is one and some files have lost theirs. */
void coverage_doubt_regions(const struct coverage *coverage, struct doubts *doubts,
                            struct diag *diag);

/* The file with this key, or NULL. */
struct file *coverage_find(const struct coverage *coverage, struct name key);

/* Whether its counts say how often code ran. */
static inline bool file_has_counts(const struct file *file)
{
    return !(file->traits & TRAIT_ONLY_RAN);
}

/* The fingerprint of the text that was measured, or NULL. */
static inline const char *file_fingerprint(const struct file *file)
{
    return file->fingerprints.count > 0 ? file->fingerprints.items->value->text : NULL;
}

/* The file's own copy of `text`: within a file, equal names are the same pointer. */
const struct name *file_intern(struct file *file, struct span text);

/* The file's section for a test, which is added if need be. */
struct section *file_section(struct file *file, struct span test);

/* A copy of file->all that has every branch of the sections, for whoever drops records from them.
 * section_free_records() ends it. */
struct section file_records(const struct file *file);

/* The totals of one of a finished file's sections. */
struct totals file_section_totals(const struct file *file, const struct section *section,
                                  bool fold_aliases);

/* Demangles every function of a finished coverage, once, for file_function_name(). */
void coverage_demangle(struct coverage *coverage, const struct runtime *rt);
/* The name to show for functions.items[index]: demangled, if that was done and worked. */
struct span file_function_name(const struct file *file, size_t index);
/* Replaces all those names by the lines of `names`, one for each function, until the coverage is
 * finished again. Returns false if their number is another. */
bool file_set_function_names(struct file *file, struct span names);
