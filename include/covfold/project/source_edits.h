/* source_edits.h - tells when a source is not the text that was measured. A date alone says
 * nothing, since a checkout renews it; the records must visibly not fit the text. */
#pragma once

#include <time.h>

#include "covfold/source/function_groups.h"

struct source_edit {
    enum edit_sign {
        EDIT_NONE,
        EDIT_CHECKSUM,       /* `line` differs from its checksum */
        EDIT_MOVED_FUNCTION, /* the function that started on `line` is elsewhere */
        EDIT_NO_CODE,        /* `line` has a count, but is blank or a comment */
    } sign;
    uint32_t line;
};

/* Says what shows an edit and what to do about it, as clauses. The caller frees them. */
char *source_edit_words(struct source_edit edit);

/* When the oldest of the inputs was written; 0 if none is a regular file. */
struct timespec time_of_measuring(const struct strings *inputs);

/* `source` has `lines` lines. Less evidence is needed if it was saved after `measured`. */
struct source_edit source_edit_of(const struct file *file, const struct function_groups *functions,
                                  struct span source, size_t lines, struct timespec measured);
