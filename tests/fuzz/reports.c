/* The formats besides tracefiles, each known by its content. */
#include "round_trip.h"

static void fuzz(struct span input, const struct runtime *rt)
{
    struct fuzzed_coverage fuzzed = fuzzed_coverage_new(rt->diag);

    if (read_bytes(rt, input, fuzzed))
        assert_round_trip(fuzzed.coverage, DIALECT_OWN);
    assert_round_trip(fuzzed.coverage, DIALECT_COVFOLD);
    fuzzed_coverage_free(fuzzed);
}
