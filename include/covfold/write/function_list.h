/* function_list.h - functions ranked by calls, as a profiler's flat view shows them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct function_list_options {
    uint64_t top; /* 0 for all */
    const char *match;
    uint64_t min_calls, max_calls;
    bool uncalled;
    bool by_risk;   /* not by calls */
    bool instances; /* a row for each instance, not for each group */
    bool json;
};
