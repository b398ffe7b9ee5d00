/* Tracefiles, plain or gzipped. */
#include "round_trip.h"

static void fuzz(struct span input, const struct runtime *rt)
{
    static const enum dialect others[] = { DIALECT_1_16, DIALECT_2_0, DIALECT_2_5 };
    struct coverage *coverage = coverage_new(&(struct merge_options){ 0 });

    if (read_bytes(rt, input, coverage)) {
        assert_round_trip(coverage, DIALECT_OWN);
        assert_round_trip(coverage, others[input.size % COUNT_OF(others)]);
    }
    coverage_free(coverage);
}
