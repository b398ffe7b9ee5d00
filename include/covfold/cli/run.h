/* run.h - carries out a job: reads, transforms, writes and publishes. */
#pragma once

#include "covfold/cli/job.h"

/* A job in progress, as narrators see it. */
struct run {
    const struct job *job;
    struct runtime rt;
    struct sources *sources;
    struct project *project;
    struct resolver *resolver;
    struct filter_options filters; /* borrows the job's; a capture adds the markers */
    struct output_options options;
    unsigned needs; /* of all the outputs */
    struct strings inputs, baselines, carried, intersect,
        subtract; /* the files that operands stand for */
    struct coverage *coverage;
    struct changes *changes; /* NULL without a diff or baseline */
    struct grouping groupings[GROUPINGS];
    struct history *history;
    struct test_rows tests;
    struct doubts doubts;
    struct verdicts verdicts;
    struct criteria_result criteria;
    struct strings settings, context;
    size_t useful_inputs; /* how many `lcov --prune-tests` has listed */
    int64_t timestamp;    /* $SOURCE_DATE_EPOCH, or now */
};

/* The caller frees its progress and its staging. */
struct runtime job_runtime(const struct job *job);

/* What the outputs are about, once the coverage is final. It borrows from the run. */
struct output_subject run_subject(const struct run *run);

/* Returns whether the work was done and every gate passed. `model` is then the caller's. */
MUST_CHECK bool run_job(const struct job *job, struct coverage **model);
