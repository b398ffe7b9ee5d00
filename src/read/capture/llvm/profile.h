/* profile.h - the counters that a run writes to a .profraw file. */
#pragma once

#include "build.h"

/* Adds each profile to the `runs` of its program, and reports those that are damaged or have none.
 * Replaces `profiles` by those that are neither empty nor reported. */
void profiles_read(struct llvm_build *build, struct strings *profiles);

/* One function's share of a program's runs. */
struct function_runs {
    uint64_t name, hash; /* as in struct function_record */
    uint64_t *counters;
    char *bits;
    uint32_t counter_count, bits_size;
    bool is_of_18;
};

/* Of a program that has counters. */
size_t runs_function_count(const struct program *program);
/* Returns false if the program is damaged. */
bool runs_of_function(const struct program *program, size_t index, struct function_runs *runs);

static inline bool runs_are_alike(const struct function_runs *a, const struct function_runs *b)
{
    return a->hash == b->hash && a->counter_count == b->counter_count &&
           a->bits_size == b->bits_size && (a->bits_size == 0 || a->is_of_18 == b->is_of_18);
}

/* They are alike. */
static inline void runs_add(struct function_runs *sum, const struct function_runs *runs)
{
    for (uint32_t i = 0; i < runs->counter_count; i++)
        sum->counters[i] = add_counts(sum->counters[i], runs->counters[i]);
    for (uint32_t i = 0; i < runs->bits_size; i++)
        sum->bits[i] = (char)(sum->bits[i] | runs->bits[i]);
}
