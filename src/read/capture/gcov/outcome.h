/* outcome.h - decides whether a run of gcov can be trusted, and explains one that cannot.
 * The status is not enough: llvm-cov and older releases of GCC exit with 0 whatever happens. */
#pragma once

#include "tool.h"

struct outcome {
    int status;        /* as waitpid() gives it */
    struct buffer log; /* standard error */
    const char *fault; /* what is wrong with the output, or NULL */
    bool abandoned;    /* killed because of that */
    size_t answers;    /* the number of objects that there is output for */
};

bool outcome_is_sound(const struct outcome *outcome, size_t objects);

/* Reports an unsound run on a single object. */
void outcome_report_failure(const struct outcome *outcome, struct diag *diag,
                            const struct gcov_tool *tool, const struct object *object);
/* Passes on as warnings what else gcov said in a sound run. */
void outcome_report_remarks(const struct outcome *outcome, struct diag *diag,
                            const struct gcov_tool *tool, const struct object *objects,
                            size_t count);

/* gcov knows an object by its path, or by a link whose name starts with its number and '-'.
 * Returns the index of the object whose name `text` starts with, or `count`. */
size_t find_named_object(const struct object *objects, size_t count, struct span text);
