/* job.h - the one description of work that every front end fills, and run.h carries out. */
#pragma once

#include "covfold/cli/criteria.h"
#include "covfold/project/blame.h"
#include "covfold/project/owners.h"
#include "covfold/transform/conversion.h"
#include "covfold/transform/line_selection.h"
#include "covfold/transform/test_choice.h"
#include "covfold/transform/versions.h"
#include <stdio.h>

#include "covfold/read/capture.h"
#include "covfold/transform/filters.h"
#include "covfold/transform/gates.h"
#include "covfold/write/cobertura.h"
#include "covfold/write/function_list.h"
#include "covfold/write/site.h"
#include "covfold/write/tracefile.h"

struct run;

/* How a front end tells of a run. They only print. Each may be NULL. */
struct narrator {
    void (*found)(const struct run *run);    /* the inputs are known */
    void (*loaded)(const struct run *run);   /* the coverage is final; nothing is written yet */
    void (*finished)(const struct run *run); /* the outputs are in place; missed gates come next */
};

/* The program that the user called: covfold itself, or a drop-in. */
enum front_end {
    FRONT_END_OWN,
    FRONT_END_LCOV,
    FRONT_END_GENINFO,
    FRONT_END_GENHTML,
    FRONT_END_GENDESC,
    FRONT_END_LCOV_COBERTURA,
};

enum task {
    TASK_FOLD,          /* read, transform and write */
    TASK_EACH_OBJECT,   /* capture each object to a tracefile beside it */
    TASK_PACK,          /* put the capture's counters into the archive `package` */
    TASK_ZERO_COUNTERS, /* delete the capture's counters */
};

struct comparison_options {
    struct strings baselines; /* operands, as a job's are */
    const char *diff;
    const char *since; /* a revision, in its place */
    bool new_file_as_baseline;
    bool elide_path_mismatch;
};

/* Of `covfold run`. */
struct test_run_options {
    struct strings command; /* with `by_ctest`, its arguments */
    const char *output;     /* a file or a directory; NULL for any other command */
    bool by_ctest;
};

/* Of `lcov --list`. */
struct list_options {
    bool full_path;
    unsigned width;        /* of a line, unless `full_path` */
    unsigned truncate_max; /* the percentage of a directory's names that may lose their middle */
};

/* Lists own their strings. Single strings are borrowed from argv or from `arena`. */
struct job {
    struct diag_policy policy;
    struct diag *diag;
    struct arena arena;
    enum front_end front_end;
    enum task task;
    unsigned threads;  /* 0 for every usable CPU */
    bool acts_as_1_16; /* a drop-in follows lcov 1.16, not 2.5 */
    bool quiet;
    bool skips_project_file;
    const char *project_file;           /* that has been read, or NULL */
    struct strings project_outputs;     /* the tracefiles that it has any command write */
    const char *scratch_directory;      /* NULL for $TMPDIR */
    struct staging *outer_staging;      /* of the run that this job is a part of, or NULL */
    struct strings configuration_files; /* that have been read */
    const char *message_log;            /* see messages.h */
    struct strings expected_messages;   /* lists of CLASS:COUNT */

    /* Read. */
    struct test_run_options test_run;
    struct strings operands;        /* files, directories, "-" and "@LIST" */
    const char *input_pattern;      /* for struct input_search */
    bool sort_inputs;               /* by name; otherwise they stay as given */
    struct capture_options capture; /* a capture is made if it has directories */
    struct merge_options merge;     /* test names are also forgotten if no output needs them */
    struct source_options sources;
    struct path_options paths;
    struct callback resolve_script;

    /* Transform. */
    struct strings carry_forward, intersect, subtract; /* operands */
    struct strings unloaded; /* patterns for sources that count even if no input measures them */
    struct filter_options filters;
    bool result_may_be_empty; /* which is then only a warning */
    struct comparison_options comparison;
    struct conversion_options conversion;
    struct version_options versions;
    struct line_selection line_selection;
    struct blame_options blame;
    struct age_bins ages;
    struct owners_options owners;
    struct test_choice tests;
    struct gate_options gates;
    struct criteria_options criteria;

    /* Write. */
    VEC(struct output) outputs; /* one of a format at most */
    struct tracefile_options tracefile;
    struct site_options site;
    struct cobertura_options cobertura;
    struct function_list_options function_list;
    struct summary_options summary;
    struct list_options list;
    const char *build_label, *package;
    struct callback simplify_script, context_script;
    const char *context_file; /* where the script's answer goes as JSON; may be NULL */
    struct narrator narrator;
};

void job_init(struct job *job, enum front_end front_end, const char *program);
void job_free(struct job *job);

/* Asks for an output, in place of any of its format. */
void job_add_output(struct job *job, const struct output_format *format, const char *path);
void job_remove_output(struct job *job, const struct output_format *format);
/* NULL unless the job has an output of that format. */
struct output *job_output(const struct job *job, const struct output_format *format);
/* Asks for an output of that format, unless there is one. */
void job_default_output(struct job *job, const struct output_format *format, const char *path);

/* That of its tracefile, if it writes one; otherwise DIALECT_OWN. */
enum dialect job_dialect(const struct job *job);
/* Whether its one output is a tracefile, and not a .covfold file. */
bool job_writes_only_tracefile(const struct job *job);

/* The files that the job reads besides coverage and its history: configuration, @LISTs, a diff and
 * so on. The caller frees them. */
struct strings job_side_inputs(const struct job *job);

/* Where remarks go: standard output, or standard error if an output takes that. */
FILE *job_console(const struct job *job);

static inline bool job_captures(const struct job *job)
{
    return job->capture.directories.count > 0 || job->capture.package;
}

/* Appends a line for each option that changes the figures. */
void job_describe(const struct job *job, struct strings *lines);
