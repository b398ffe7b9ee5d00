/* A program, and from the first magic number of a profile on its .profraw file. */
#include "../../src/read/capture/llvm/build.h"
#include "../../src/read/capture/llvm/llvm.h"
#include "round_trip.h"

/* Takes the place of tools.c, so that no program is run. */
void build_export(const struct llvm_build *build, const struct strings *profiles)
{
    (void)profiles;
    assert(build->foreign_file);
}

static void fuzz(struct span input, const struct runtime *rt)
{
    const char *magic = span_find(input, SPAN("\x81rforpl\xFF"));
    const char *cut = magic ? magic : span_end(input);
    struct memory_file program = memory_file_of(span_between(input.data, cut));
    struct memory_file profile = memory_file_of(span_between(cut, span_end(input)));
    struct fuzzed_coverage fuzzed = fuzzed_coverage_new(rt->diag);
    const struct capture_options options = { .project = fuzzed.project,
                                             .sources = fuzzed.sources,
                                             .all = true };
    struct llvm_files files = { 0 };

    strings_add(&files.programs, program.path);
    strings_add(&files.profiles, profile.path);
    llvm_capture(rt, &(struct source_locator){ .options = &options }, &files, "", false,
                 fuzzed.coverage);
    assert(coverage_finish(fuzzed.coverage, rt));
    assert_round_trip(fuzzed.coverage, DIALECT_OWN);
    assert_round_trip(fuzzed.coverage, DIALECT_COVFOLD);
    llvm_files_free(&files);
    fuzzed_coverage_free(fuzzed);
    close(program.descriptor);
    close(profile.descriptor);
}
