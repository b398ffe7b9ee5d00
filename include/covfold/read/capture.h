/* capture.h - reads the counters of a --coverage build, or of LLVM's source-based coverage. */
#pragma once

#include "covfold/project/project.h"

/* All zeros is lcov's default for each. */
struct capture_options {
    struct strings directories;       /* or single counters, notes and programs */
    struct strings build_directories; /* where to look for a .gcno that is not by its .gcda */
    struct strings kernel_parts;      /* below the top of its build; none for all */
    struct strings gcov_tool;         /* the program, then its arguments */
    struct project *project;          /* that identifies the sources */
    const struct sources *sources;
    struct resolver *resolver;                 /* asked for a .gcno as a last resort; may be NULL */
    const struct strings *project_directories; /* with `knows_project` */
    const char *package; /* an archive of counters, in place of `directories` */
    /* The GCOV_PREFIX of one run, which has its profiles too, and may not exist. `directories` then
     * give only notes and programs. NULL for a capture of their own counters. */
    const char *run_directory;
    const char *base_directory;
    const char *test_name;
    bool initial;        /* zero counts, from the .gcno files */
    bool all;            /* add the objects that never ran */
    bool needs_counters; /* even with `all`, a build in which nothing ran is empty */
    bool no_external; /* only sources below `directories` and `base_directory`, or see the next */
    /* covfold's own ways: `no_external` keeps the whole project, and objects that are not its code
     * are left out; see read/capture/extent.h. */
    bool knows_project;
    bool may_be_empty; /* finding no counters is only a warning */
    bool via_gcov;     /* run gcov even for the formats that covfold reads itself */
    bool of_kernel;    /* whose counters have no end mark */
    bool follow_links;
    bool no_recursion;
    bool no_libtool;           /* do not treat ".libs" specially */
    bool no_auto_base;         /* geninfo_auto_base = 0 */
    bool unexecuted_blocks;    /* geninfo_unexecuted_blocks = 1 */
    bool adjust_test_name;     /* geninfo_adjust_testname = 1 */
    bool resolve_source_links; /* geninfo_follow_file_links = 1 */
};

void capture_options_free(struct capture_options *options);

/* Adds the directories of the `kernel_parts`, whose counters are somewhere below `top`. */
void capture_add_kernel(struct diag *diag, const char *top, struct capture_options *options);

/* Adds the counters. Markers and checksums need the sources, and are left to the transforms.
 * Returns whether the run goes on. */
MUST_CHECK bool capture_read(const struct runtime *rt, const struct capture_options *options,
                             struct coverage *coverage);

/* Borrows the unfinished coverage of one object, whose .gcda, or else .gcno, is `file`. */
typedef void object_fn(void *context, const char *file, struct coverage *coverage);

/* As capture_read(), but keeps the objects apart, and calls `take` for each, on any thread. */
MUST_CHECK bool capture_read_each(const struct runtime *rt, const struct capture_options *options,
                                  const struct merge_options *merge, object_fn *take,
                                  void *context);

/* Deletes the .gcda and .profraw files that a capture would read. Returns whether the run goes on.
 */
MUST_CHECK bool capture_zero_counters(const struct runtime *rt,
                                      const struct capture_options *options);

/* Packs the counters and notes of the one directory into a gzipped tar archive, as lcov does. */
MUST_CHECK bool capture_pack(const struct runtime *rt, const struct capture_options *options,
                             const char *path);
