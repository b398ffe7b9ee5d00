/* job.h - the one description of work that every front end fills, and the function that runs it. */
#pragma once

#include "covfold/cli/reports.h"
#include "covfold/read/capture.h"
#include "covfold/transform/filters.h"
#include "covfold/transform/selection.h"
#include "covfold/write/function_list.h"
#include "covfold/write/site.h"
#include "covfold/write/tracefile.h"

/* How a front end tells of a run. Each may be NULL. */
struct narrator {
    void (*found)(const struct run *run);    /* the inputs are known */
    void (*loaded)(const struct run *run);   /* the coverage is final; nothing is written yet */
    void (*finished)(const struct run *run); /* the outputs are in place; thresholds come next */
    const void *context;
};

/* Lists own their strings. Single strings are borrowed from argv or from `arena`. */
struct job {
    struct diag_policy policy;
    struct diag *diag;
    struct arena arena;
    unsigned threads;  /* 0 for every usable CPU */
    bool acts_as_1_16; /* a drop-in follows lcov 1.16, not 2.5 */
    bool quiet;

    /* Read. */
    struct strings operands;        /* as inputs_find() takes them */
    const char *input_pattern;      /* likewise */
    struct capture_options capture; /* a capture is made if it has directories */
    bool zero_counters;             /* delete the capture's counters, and do nothing else */
    struct intake intake;           /* test names are also forgotten if no output needs them */
    struct selection_options selection;
    struct source_options sources;

    /* Transform. */
    struct strings intersect, subtract; /* operands */
    struct filter_options filters;
    bool result_may_be_empty; /* which is then only a warning */
    struct comparison_options comparison;

    /* Write: each output is made if it has a path. */
    struct tracefile_options tracefile;
    struct site_options site;
    struct report_options reports;
    struct function_list_options function_list; /* for the narrator of `covfold functions` */
    bool print_json;                            /* for the narrator of `covfold summary` */
    struct gate_options gates;
    struct narrator narrator;
};

/* A job in progress. */
struct run {
    const struct job *job;
    struct runtime rt;
    struct selection *selection;
    struct sources *sources;
    struct strings inputs;
    struct coverage *coverage;
    struct changes *changes; /* NULL without a diff or baseline */
    int64_t timestamp;       /* $SOURCE_DATE_EPOCH, or now */
};

void job_init(struct job *job, const char *program);
void job_free(struct job *job);

/* Returns whether the work was done and every threshold met. `model` is then the caller's. */
MUST_CHECK bool job_run(const struct job *job, struct coverage **model);

/* The start and end of job_run(), for the one command with other stages: geninfo without -o.
 * run_end() follows even a failure, and frees all but the coverage. */
MUST_CHECK bool run_begin(struct run *run, const struct job *job);
void run_end(struct run *run);

/* Reads more inputs, such as a baseline, under the job's intake and selection, but not its
 * filters. The caller frees the finished result. Returns NULL if the run has stopped. */
struct coverage *run_load(const struct run *run, const struct strings *operands);
