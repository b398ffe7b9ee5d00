/* function_groups.h - a file's functions as people think of them: the template instances,
 * constructor variants and compiler clones of one definition together. */
#pragma once

#include "covfold/model/coverage.h"
#include "covfold/source/complexity.h"

struct function_instance {
    const struct function *record;
    struct span name; /* file_function_name() */
};

struct function_group {
    struct span label; /* a lone instance's name; else one's name without template arguments */
    const struct function_instance *instances; /* most called first */
    struct ratio called;                       /* of the instances; `found` is their number */
    uint64_t calls;
    uint32_t line;
    uint32_t end_line;  /* as recorded, or else estimated (function_ends.h) */
    struct ratio lines; /* from `line` to `end_line`, as are the next two */
    uint64_t max_line_count, line_count_sum;
    uint32_t complexity; /* 1 more than its decisions; 0 if it is not known */
};

/* What ran on the lines of a function that was never called is the code that defines it. */
static inline struct ratio function_lines(struct ratio lines, uint64_t calls)
{
    return (struct ratio){ calls > 0 ? lines.hit : 0, lines.found };
}

/* The CRAP score: high for a function that has many paths and few tests. */
static inline double function_risk(const struct function_group *group)
{
    double complexity = group->complexity;
    double missed = group->calls == 0        ? 1
                    : group->lines.found > 0 ? 1 - ratio_rate(group->lines) / 100
                                             : 0;

    return complexity * complexity * missed * missed * missed + complexity;
}

struct function_groups {
    struct function_group *items; /* by line, which several may share */
    size_t count;
    struct arena arena; /* holds the groups, their instances and their labels */
};

/* The result borrows from `file`. `source` is its text, or empty; see function_ends.h. */
struct function_groups function_groups_of(const struct file *file, struct span source);
/* Gives each its complexity, if the source and its language are known. */
void function_groups_weigh(struct function_groups *groups, const struct decision_scan *decisions);
void function_groups_free(struct function_groups *groups);
