/* round_trip.h - asserts that a coverage survives being written and read back. */
#pragma once

#include "covfold/base/stream.h"
#include "covfold/read/inputs.h"
#include "covfold/write/outputs.h"
#include "covfold/write/tracefile.h"
#include "fuzz.h"

/* The identities of files last as long as their project. */
struct fuzzed_coverage {
    struct sources *sources;
    struct project *project;
    struct coverage *coverage;
};

static inline struct fuzzed_coverage fuzzed_coverage_new(struct diag *diag)
{
    static const struct path_options as_written = { .as_written = true };
    struct sources *sources = sources_new(&(struct source_options){ .confine = false },
                                          &(struct runtime){ .diag = diag });

    return (
        struct fuzzed_coverage){ sources, project_new(&as_written, sources, NULL, diag),
                                 coverage_new(&(struct merge_options){ .keep_versions = false }) };
}

static inline void fuzzed_coverage_free(struct fuzzed_coverage fuzzed)
{
    coverage_free(fuzzed.coverage);
    project_free(fuzzed.project);
    sources_free(fuzzed.sources);
}

static inline bool read_bytes(const struct runtime *rt, struct span bytes,
                              struct fuzzed_coverage into)
{
    struct memory_file file = memory_file_of(bytes);
    struct strings inputs = { 0 };

    strings_add(&inputs, file.path);
    bool read = inputs_read(rt, into.project, into.sources, &inputs, into.coverage) &&
                coverage_finish(into.coverage, rt);
    strings_free(&inputs);
    close(file.descriptor);
    return read;
}

static inline struct buffer write_bytes(const struct runtime *rt, const struct coverage *coverage,
                                        enum dialect dialect)
{
    struct memory_file file = memory_file_of(SPAN(""));
    struct buffer text = { 0 };
    const struct output_subject subject = {
        .coverage = coverage,
        .options.tracefile = &(struct tracefile_options){ .dialect = dialect },
    };

    assert(output_write(rt, &(struct output){ &lcov_output, file.path }, &subject));
    assert(!read_text_file(file.path, DATA_LIMIT, &text));
    close(file.descriptor);
    return text;
}

/* No error is ignored here. lcov's dialects may lose data, so they need only be readable. */
static inline void assert_round_trip(const struct coverage *coverage, enum dialect dialect)
{
    if (coverage->files.count == 0)
        return;

    struct diag_policy policy = { .program = "round trip" };
    struct runtime rt = { .diag = diag_new(&policy), .threads = 1 };
    struct fuzzed_coverage again = fuzzed_coverage_new(rt.diag);
    struct buffer first = write_bytes(&rt, coverage, dialect);

    policy.ignored[FAULT_EMPTY] = dialect_is_of_lcov(dialect);
    if (!read_bytes(&rt, buffer_span(&first), again)) {
        diag_flush(rt.diag);
        abort();
    }
    if (!dialect_is_of_lcov(dialect)) {
        size_t kinds = dialect == DIALECT_COVFOLD ? METRICS : LCOV_METRICS;
        struct buffer second = write_bytes(&rt, again.coverage, dialect);

        assert(span_equal(buffer_span(&first), buffer_span(&second)));
        assert(memcmp(&coverage->totals, &again.coverage->totals, kinds * sizeof(struct ratio)) ==
               0);
        buffer_free(&second);
    }
    buffer_free(&first);
    fuzzed_coverage_free(again);
    diag_free(rt.diag);
}
