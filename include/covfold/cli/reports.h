/* reports.h - the job's stages that compare, write reports other than the tracefile and the site,
 * and apply thresholds. */
#pragma once

#include "covfold/model/totals.h"
#include "covfold/write/cobertura.h"

struct job;
struct run;

struct comparison_options {
    struct strings baselines; /* operands, as a job's are */
    const char *diff;
    bool new_file_as_baseline;
    bool elide_path_mismatch;
};

struct report_options {
    const char *cobertura, *json, *markdown, *badge;
    struct cobertura_options xml;
};

/* A threshold for the changed lines, or for the files that match a pattern, taken together. */
struct gate {
    enum metric metric;
    bool patch;
    const char *pattern; /* NULL for all files */
    double percent;
};

struct gate_options {
    double fail_under[METRICS]; /* percent; 0 passes everything */
    bool lcov_wording;          /* "Failed 'line' coverage criteria: 0.60 < 0.99" */
    VEC(struct gate) narrow;
};

/* Reports options that do not go together, and returns whether all do. */
MUST_CHECK bool report_options_check(const struct job *job);
/* --fail-under-patch, which is listed beside --diff. */
bool option_fail_under_patch(struct job *job, const char *value);

/* These return whether the run goes on. */
MUST_CHECK bool run_compare(struct run *run); /* sets run->changes, if the job asks */
MUST_CHECK bool run_write_reports(const struct run *run);

/* Names each threshold that is missed, and returns whether none is. */
MUST_CHECK bool run_passes_gates(const struct run *run);
/* Appends a line for each threshold that is set. */
void gates_describe(const struct gate_options *gates, struct strings *lines);

/* Whether one of the job's outputs goes there, so that remarks must not. */
bool standard_output_is_taken(const struct job *job);

/* Frees what the three option structs of `job` own. */
void report_options_free(struct job *job);
