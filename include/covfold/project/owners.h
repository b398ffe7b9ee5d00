/* owners.h - who owns a file, by a CODEOWNERS file. */
#pragma once

#include "covfold/model/grouping.h"

#define UNOWNED "(unowned)"

enum owners_rules { RULES_BY_FILE, RULES_GITHUB, RULES_GITLAB };

struct owners_options {
    const char *path;
    enum owners_rules rules;
};

/* Owners' names have no case, and "@@developer" is "@@developers". */
bool owners_are_same(const char *a, const char *b);

/* Fills the empty grouping. A file with several owners counts for each. Returns whether the run
 * goes on. */
MUST_CHECK bool group_by_owners(struct diag *diag, const struct owners_options *options,
                                const char *top, const struct coverage *coverage,
                                struct grouping *grouping);
