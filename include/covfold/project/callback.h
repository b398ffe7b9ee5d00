/* callback.h - a program that a drop-in's user names, such as --annotate-script. No shell runs it.
 * A Perl module cannot be loaded, so the well-known ones are built in. */
#pragma once

#include "covfold/base/process.h"
#include "covfold/model/identity.h"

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

/* Gives it `to_read` as standard input. Returns whether it ran to its end, with any status. If not,
 * that has been reported. */
bool callback_run(const struct runtime *rt, const struct callback *callback,
                  const char *const arguments[], struct span to_read, struct reply *reply);
/* The same, but a status other than 0 is an error of class `fault` too. */
bool callback_ask(const struct runtime *rt, const struct callback *callback, enum fault fault,
                  const char *const arguments[], struct span to_read, struct reply *reply);

/* Reports a reply as a failure. `subject` is the file that it was asked about, or NULL. */
void callback_report(const struct runtime *rt, const struct callback *callback, enum fault fault,
                     const char *subject, const struct reply *reply);

/* The first line of the output, trimmed. */
struct span reply_line(const struct reply *reply);

/* An option of a built-in. One with only a name is accepted and ignored. */
struct builtin_option {
    const char *name;
    bool *flag;
    const char **value;     /* the last that is given, borrowed from the callback */
    struct strings *values; /* all of them */
};

/* Reads the built-in's words by `options`, which end with zeros. The last word that is no option
 * goes to `operand`, unless that is NULL. Reports an unknown one. */
MUST_CHECK bool builtin_read_options(const struct callback *callback, struct diag *diag,
                                     const struct builtin_option *options, const char **operand);

/* Where a built-in looks for a source. `prefix` is its --prefix, or NULL. The caller frees it. */
char *builtin_source_path(const char *prefix, const struct file_identity *source);
