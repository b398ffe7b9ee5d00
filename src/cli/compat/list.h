/* list.h - the table of `lcov --list`. */
#pragma once

#include "covfold/model/coverage.h"

struct list_options {
    bool full_path;
    bool every_kind;       /* also the columns of functions and branches that are off */
    unsigned width;        /* of a line, unless `full_path` */
    unsigned truncate_max; /* the percentage of a directory's names that may lose their middle */
};

void list_render(struct buffer *out, const struct list_options *options,
                 const struct coverage *coverage);
