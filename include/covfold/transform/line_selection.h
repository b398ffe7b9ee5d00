/* line_selection.h - keeps the lines that a --select-script wants, and those around them. */
#pragma once

#include "covfold/model/changes.h"
#include "covfold/project/callback.h"

struct line_selection {
    struct callback script;
    unsigned context; /* lines on each side */
};

/* Leaves the coverage finished, and `changes`, which may be NULL, out of date. Returns whether the
 * run goes on. */
MUST_CHECK bool lines_select(const struct runtime *rt, const struct line_selection *selection,
                             const struct changes *changes, int64_t now, struct coverage *coverage);
