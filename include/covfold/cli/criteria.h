/* criteria.h - has a --criteria-script judge the whole, each directory and each file. */
#pragma once

#include "covfold/project/callback.h"
#include "covfold/transform/authors.h"
#include "covfold/write/outputs.h"

struct job;

enum criteria_level { LEVEL_TOP, LEVEL_DIRECTORY, LEVEL_FILE, LEVELS };

struct criteria_options {
    struct callback script;
    bool levels[LEVELS]; /* none stands for all */
    bool with_ages, with_authors;
};

/* "top", "directory" or "file". */
const char *criteria_level_name(enum criteria_level level);

/* All zeros is what no script says. */
struct criteria_result {
    struct strings remarks; /* indented lines */
    bool failed;
};

/* Returns whether the run goes on, as it does if the criteria are not met. */
MUST_CHECK bool criteria_judge(const struct runtime *rt, const struct job *job,
                               const struct output_subject *subject,
                               struct criteria_result *result);
/* The result as a gate's, with the first of the remarks. */
struct verdict criteria_verdict(const struct criteria_result *result);
