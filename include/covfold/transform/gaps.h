/* gaps.h - gives counts to files that no input measures. */
#pragma once

#include "covfold/project/project.h"

struct gaps {
    const struct runtime *rt;
    struct project *project;
    const struct sources *sources;
    struct coverage *coverage; /* is finished, before and after */
    struct doubts *doubts;
};

/* The first two return whether the run goes on. */

/* Takes the files of `earlier` whose text is still the one that was measured. Each other one that
 * is still there is lacking. */
MUST_CHECK bool gaps_carry_forward(const struct gaps *gaps, const struct coverage *earlier);

/* Gives a count of 0 to each line of code in the sources that match one of `patterns`. */
MUST_CHECK bool gaps_count_as_missed(const struct gaps *gaps, const struct strings *patterns);

/* Adds a doubt for each file that is still lacking, from this run or an earlier one. */
void gaps_doubt_lacking(const struct gaps *gaps);
