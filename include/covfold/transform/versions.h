/* versions.h - has a --version-script give each file a version, and judge those that differ. */
#pragma once

#include "covfold/model/coverage.h"
#include "covfold/project/callback.h"

struct version_options {
    struct callback script;
    bool adds_to_all;    /* not only captured files get a version that they lack */
    bool checks_sources; /* the sources are used, so they must be the versions that were measured */
    bool may_be_missing; /* the script is asked even about sources that are not there */
};

/* Leaves each file one version at most. Returns whether the run goes on. */
MUST_CHECK bool versions_apply(const struct runtime *rt, const struct version_options *options,
                               struct coverage *coverage);
