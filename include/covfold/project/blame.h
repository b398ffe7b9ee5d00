/* blame.h - asks git, or an --annotate-script, who last changed each line. */
#pragma once

#include "covfold/model/authorship.h"
#include "covfold/model/doubts.h"
#include "covfold/project/callback.h"
#include "covfold/project/sources.h"

struct blame_options {
    bool asks_git;
    struct callback script;
    bool may_be_missing; /* the script is asked even about sources that are not there */
};

static inline bool blame_is_wanted(const struct blame_options *options)
{
    return options->asks_git || callback_is_set(&options->script);
}

/* Sets the `commits` of each file. What is not committed gets the time `now`. Returns whether the
 * run goes on. */
MUST_CHECK bool blame_files(const struct runtime *rt, const struct blame_options *options,
                            const struct sources *sources, int64_t now, struct coverage *coverage,
                            struct doubts *doubts);
