/* callback.h - a program that a drop-in's user names, such as --annotate-script. No shell runs it.
 * A Perl module cannot be loaded, so the well-known ones are built in. */
#pragma once

#include "covfold/base/process.h"

/* All zeros is none. */
struct callback {
    const char *option; /* for messages */
    struct strings words;
    const char *builtin; /* the built-in that stands for it, or NULL */
};

static inline bool callback_is_set(const struct callback *callback)
{
    return callback->words.count > 0;
}

/* The arguments after a callback's own, such as ARGUMENTS("--compare", path). */
#define ARGUMENTS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Returns whether it ran to its end, with any status. If not, that has been reported. */
bool callback_run(const struct runtime *rt, const struct callback *callback,
                  const char *const arguments[], struct span input, struct reply *reply);
/* The same, but a status other than 0 is an error of class `fault` too. */
bool callback_ask(const struct runtime *rt, const struct callback *callback, enum fault fault,
                  const char *const arguments[], struct span input, struct reply *reply);

/* Reports a reply as a failure. `subject` is the file that it was asked about, or NULL. */
void callback_report(const struct runtime *rt, const struct callback *callback, enum fault fault,
                     const char *subject, const struct reply *reply);

/* The first line of the output, trimmed. */
struct span reply_line(const struct reply *reply);

/* An option of a built-in. Those with neither `flag` nor `values` need to do nothing. */
struct builtin_option {
    const char *name;
    bool *flag;
    struct strings *values;
    bool has_value; /* if it has no `values` */
};

/* Reads the built-in's words by `options`, which end with zeros. A word that is no option goes to
 * `operands`, unless that is NULL. Reports an unknown one. */
MUST_CHECK bool builtin_read_options(const struct callback *callback, struct diag *diag,
                                     const struct builtin_option *options,
                                     struct strings *operands);

static inline const char *last_value(const struct strings *values)
{
    return values->count > 0 ? values->items[values->count - 1] : NULL;
}
