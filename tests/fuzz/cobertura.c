/* Cobertura XML. */
#include "covfold/read/cobertura.h"

#include "round_trip.h"

static void fuzz(struct span input, const struct runtime *rt)
{
    struct coverage *coverage = coverage_new(&(struct intake){ 0 });

    cobertura_parse(rt->diag, input, "input", coverage);
    if (coverage_finish(coverage, rt))
        assert_round_trip(coverage, DIALECT_OWN);
    coverage_free(coverage);
}
