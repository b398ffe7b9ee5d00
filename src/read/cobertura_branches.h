/* cobertura_branches.h - turns Cobertura's "k of n" into branches.
 *
 * Within a package, each <line> tells of other branches than the rest, even where a lambda or a
 * template instance repeats its number, so the fractions add up. The sum becomes n branches of
 * which the first k are taken. Merged, two reports then give the larger k, which is the most that
 * both together prove. */
#pragma once

#include "covfold/model/coverage.h"
#include "xml_input.h"

struct fraction {
    const char *path;
    struct ratio branches;
    uint64_t input_line;
    uint32_t line;
    bool ran;
};

/* All zeros is an empty one. */
struct fractions {
    VEC(struct fraction) waiting;
    struct arena paths;
    uint64_t branches_made;
};

/* Copies the path. */
void fractions_add(struct fractions *fractions, struct fraction fraction);
/* Adds the waiting ones to `coverage`, and reports those that pass a limit. */
void fractions_flush(struct fractions *fractions, const struct xml_input *input,
                     const struct strings *roots, struct coverage *coverage);
void fractions_free(struct fractions *fractions);
