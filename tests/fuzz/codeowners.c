/* CODEOWNERS files, by the rules of either host. */
#include "covfold/project/owners.h"
#include "round_trip.h"

static void fuzz(struct span input, const struct runtime *rt)
{
    struct memory_file file = memory_file_of(input);
    struct fuzzed_coverage fuzzed = fuzzed_coverage_new(rt->diag);
    struct grouping grouping = { 0 };

    assert(read_bytes(
        rt, SPAN("SF:a.c\nDA:1,1\nend_of_record\nSF:src/b/c d.c\nDA:1,0\nend_of_record\n"),
        fuzzed));
    if (group_by_owners(rt->diag, &(struct owners_options){ file.path, RULES_BY_FILE }, "/",
                        fuzzed.coverage, &grouping))
        assert(grouping.groups.count > 0);
    grouping_free(&grouping);
    fuzzed_coverage_free(fuzzed);
    close(file.descriptor);
}
