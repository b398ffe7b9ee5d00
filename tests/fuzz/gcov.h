/* gcov.h - what the targets for gcov's formats share. */
#pragma once

#include "../../src/read/capture/gcov/formats.h"
#include "round_trip.h"

static const struct record_rules every_record = {
    .functions = true,
    .branches = true,
    .conditions = true,
    .unexecuted_blocks = true,
};

/* Whatever a parser accepts must make a sound tracefile. */
static inline void assert_usable(const struct runtime *rt, struct object_records *records)
{
    struct fuzzed_coverage fuzzed = fuzzed_coverage_new(rt->diag);

    for (size_t i = 0; i < records->sources.count; i++) {
        struct source_draft *source = &records->sources.items[i];
        struct source_path path = { .path = span_of(source->path) };

        coverage_add(
            fuzzed.coverage, &source->draft,
            (struct section_origin){ project_identify(fuzzed.project, &path), .input = "input" });
    }
    assert(coverage_finish(fuzzed.coverage, rt));
    assert_round_trip(fuzzed.coverage, DIALECT_OWN);
    assert_round_trip(fuzzed.coverage, DIALECT_COVFOLD);
    fuzzed_coverage_free(fuzzed);
}
