/* drop_in.h - the steps that the stand-ins for lcov, geninfo and genhtml share. */
#pragma once

#include "lcovrc.h"

/* What the user asked for, in lcov's terms. */
struct invocation {
    struct job *job;
    struct command_line line;
    struct lcovrc rc;
};

/* Fills the job. Reports a failure. */
typedef bool translate_fn(struct invocation *invocation);

/* Gives `job` lcov's defaults, reads the command line and, unless that settles it, translates. */
enum request drop_in_run(const struct syntax *syntax, translate_fn *translate, struct job *job,
                         int argc, char **argv);

/* Applies lcovrc files, --rc and the options, in that order. `reader` is as for lcovrc_apply(). */
bool invocation_configure(struct invocation *invocation, unsigned reader);
bool invocation_has(const struct invocation *invocation, const char *option);

/* Replaces each glob among `operands` by the names that it matches, if there are any. */
void expand_globs(struct strings *operands);
/* Likewise for the job's operands, where a glob that matches nothing is an error of class `empty`.
 * Returns whether the run goes on. */
MUST_CHECK bool expand_tracefile_globs(struct job *job);

front_end_fn lcov_front_end, geninfo_front_end, genhtml_front_end, gendesc_front_end;

/* Appends a gendesc input, called `name` in messages, in the form that genhtml reads. */
void gendesc_convert(struct buffer *out, struct span text, const char *name, struct diag *diag);
