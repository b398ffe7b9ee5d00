/* cobertura_branches.h - sums the "k of n" of a package by line.
 * Each <line> tells of other branches than the rest, even where a lambda or a template instance
 * repeats its number in another class. */
#pragma once

#include "input.h"

struct placed_fraction {
    const char *path;
    struct fraction fraction;
};

/* All zeros is an empty one. */
struct fractions {
    VEC(struct placed_fraction) waiting;
    struct arena paths;
};

/* Copies the path. */
void fractions_add(struct fractions *fractions, const char *path, struct fraction fraction);
/* Adds the waiting ones to the input's coverage. */
void fractions_flush(struct fractions *fractions, struct input *input);
void fractions_free(struct fractions *fractions);
