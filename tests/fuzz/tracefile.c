/* Tracefiles, plain or gzipped. */
#include "round_trip.h"

static void fuzz(struct span input, const struct runtime *rt)
{
    static const enum dialect others[] = { DIALECT_1_16, DIALECT_2_0, DIALECT_2_5 };
    struct fuzzed_coverage fuzzed = fuzzed_coverage_new(rt->diag);

    if (read_bytes(rt, input, fuzzed)) {
        assert_round_trip(fuzzed.coverage, DIALECT_OWN);
        assert_round_trip(fuzzed.coverage, DIALECT_COVFOLD);
        assert_round_trip(fuzzed.coverage, others[input.size % COUNT_OF(others)]);
    }
    fuzzed_coverage_free(fuzzed);
}
