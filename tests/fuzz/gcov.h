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
    struct coverage *coverage = coverage_new(&(struct merge_options){ 0 });

    for (size_t i = 0; i < records->sources.count; i++) {
        struct source_draft *source = &records->sources.items[i];

        coverage_add(coverage, &source->draft,
                     &(struct section_origin){ .path = span_of(source->path), .input = "input" });
    }
    assert(coverage_finish(coverage, rt));
    assert_round_trip(coverage, DIALECT_OWN);
    coverage_free(coverage);
}
