/* run.h - carries out a job: reads, transforms, writes and publishes. */
#pragma once

#include "covfold/cli/job.h"

/* A job in progress, as narrators see it. */
struct run {
    const struct job *job;
    struct runtime rt;
    struct selection *selection;
    struct sources *sources;
    struct project *project;
    struct filter_options filters; /* borrows the job's; a capture adds the markers */
    struct output_options options;
    unsigned needs; /* of all the outputs */
    struct strings inputs;
    struct coverage *coverage;
    struct changes *changes; /* NULL without a diff or baseline */
    struct verdicts verdicts;
    int64_t timestamp; /* $SOURCE_DATE_EPOCH, or now */
};

/* Returns whether the work was done and every gate passed. `model` is then the caller's. */
MUST_CHECK bool run_job(const struct job *job, struct coverage **model);
