/* root_index.h - tells which of many directories have a path. It lists each directory on the way
 * once, where asking each of them for each path would take their product. */
#pragma once

#include "covfold/base/name.h"

/* The indices of directories, in order. */
typedef VEC(size_t) root_list;

/* Fill `directories` and leave the rest zero. One thread at a time. */
struct root_index {
    struct strings directories;
    struct name_set paths;
    struct arena arena;
};

/* `path` is normalised. The result lasts as long as the index, and is NULL if none has it. */
const root_list *root_index_find(struct root_index *index, struct span path);
void root_index_free(struct root_index *index);
