/* measured.h - the files of a coverage, found by the ends of their paths. */
#pragma once

#include "state.h"

struct measured {
    struct span absolute; /* with links followed */
    const struct file_identity *identity;
    const struct file *file; /* NULL if it is left out */
    bool exists;
    bool is_taken; /* by a path of the diff */
};

/* Sorted by their ends whatever the case, so that those which share one are adjacent. */
struct measured_files {
    struct measured *items;
    size_t count;
};

/* Those that are left out too. The caller frees `items`; the paths lie in `arena`. */
struct measured_files measured_list(struct project *project, const struct coverage *coverage,
                                    struct arena *arena);
/* The part of the list whose paths end with `end`, in any case. */
struct measured_files measured_ending_with(struct measured_files files, struct span end);

/* Whether the last names of `path` are those of `end`; or if that is absolute, all of them. */
bool ends_with_names(struct span path, struct span end, bool any_case);
