/* glob_set.h - finds which of many patterns match a path, without trying them all.
 *
 * Each pattern is filed under a clue: some of its plain text, such as "/src/net/", "/test_" or
 * ".c/". Only a path that has the clue is compared with it. */
#pragma once

#include "covfold/base/name.h"

typedef VEC(size_t) glob_numbers;

/* All zeros is an empty one. */
struct glob_set {
    VEC(struct strings) globs;
    struct name_set clues;
    glob_numbers clue_sizes;  /* each once, of those that start or end with a slash */
    glob_numbers loose_sizes; /* of the others, which must be looked for everywhere */
    struct arena arena;
};

/* Takes over `segments`: patterns for fnmatch(), and "**" for any directories. They are numbered
 * from 0 as they are added. */
void glob_set_add(struct glob_set *set, struct strings segments);
/* The numbers of those that match, in any order and maybe repeated. The caller frees them. */
glob_numbers glob_set_match(const struct glob_set *set, const char *path);
void glob_set_free(struct glob_set *set);
