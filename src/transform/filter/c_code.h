/* c_code.h - what C and C++ text looks like, as far as can be told without a compiler.
 * Where the text leaves doubt, each answer is the one that keeps a record. */
#pragma once

#include "covfold/source/structure.h"

struct condition_search {
    uint64_t lookahead; /* how many more lines a statement may be followed through */
    bool bitwise;       /* &, | and ~ count as conditions */
};

/* Whether the statement on this line may hold a condition. */
bool c_may_branch(const struct outline *code, const struct structure *structure, uint32_t line,
                  const struct condition_search *search);

/* Whether the function on these lines has no statement and no member initializer. */
bool c_is_trivial_function(const struct outline *code, struct line_range function);

/* If `brace` points at the end of an empty body that is no loop's or condition's, returns where the
 * head of that body begins. Otherwise returns NULL. */
const char *c_head_of_empty_function(const struct outline *code, const char *brace);
