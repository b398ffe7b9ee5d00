/* patterns.h - the regular expressions of one option, and which of them have matched. */
#pragma once

#include <stdatomic.h>

#include "covfold/base/regex.h"

struct patterns {
    const char *option;
    const struct strings *texts;
    struct pattern {
        struct regex *regex;
        atomic_bool used;
    } * items;
    size_t count;
};

/* Borrows its arguments. Reports a bad pattern and returns false; free the list either way. */
bool patterns_init(struct patterns *patterns, const char *option, const struct strings *texts,
                   struct diag *diag);
void patterns_free(struct patterns *patterns);

/* Whether any matches. Safe on any thread. */
bool patterns_match(const struct patterns *patterns, struct span text);
/* `subject` is what the patterns were tried on, such as "function name". */
void patterns_warn_unused(const struct patterns *patterns, const char *subject, struct diag *diag);
