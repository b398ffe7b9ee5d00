/* The formats besides tracefiles, each known by its content. */
#include "round_trip.h"

static void fuzz(struct span input, const struct runtime *rt)
{
    struct coverage *coverage = coverage_new(&(struct merge_options){ 0 });

    if (read_bytes(rt, input, coverage))
        assert_round_trip(coverage, DIALECT_OWN);
    coverage_free(coverage);
}
