/* functions.h - the functions that a file's records stand for. Compilers and demanglers give
 * one function different records. Which belong together is derived from the merged records, as
 * the totals are, so the records keep the merge laws. */
#pragma once

#include "covfold/base/diag.h"
#include "covfold/model/identity.h"
#include "covfold/model/records.h"

struct counted_functions {
    /* In the order of function_compare(). Each has its records' first start, last end and summed
     * calls, and the name that is nearest to its symbol. */
    const struct function *items;
    size_t count;
    size_t *of_record; /* an index into `items` for each record; NULL if `items` are the records */
};

/* The result borrows from `section`, which is finished and belongs to `file`. */
struct counted_functions functions_of(const struct section *section,
                                      const struct file_identity *file, struct diag *diag);
void counted_functions_free(struct counted_functions *functions);

static inline size_t functions_index(const struct counted_functions *functions, size_t record)
{
    return functions->of_record ? functions->of_record[record] : record;
}

/* The functions of `part`, which has some of the records of `all`: each with its own calls and
 * end, under its start and name among the `functions` of `all`. The caller frees the table. */
struct table functions_of_part(const struct counted_functions *functions, const struct section *all,
                               const struct section *part);

/* Gives each function of `others`, from another run, the start and name of the one in `ours` that
 * it is, if any. Both tables hold functions as they are counted; `others` stays in order. */
void functions_align(struct section *others, const struct section *ours,
                     const struct file_identity *file, struct diag *diag);
