/* list.h - the table of `lcov --list`. */
#pragma once

#include "covfold/write/outputs.h"

struct list_options {
    bool full_path;
    bool every_kind;       /* also the columns of functions and branches that are off */
    unsigned width;        /* of a line, unless `full_path` */
    unsigned truncate_max; /* the percentage of a directory's names that may lose their middle */
};

/* The front end's options are a list_options. */
extern const struct output_format list_output;
