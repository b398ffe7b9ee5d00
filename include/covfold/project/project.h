/* project.h - the one answer to "which file is this?"; docs/paths.md has the rules.
 * Readers need none of this: coverage_add() asks. Writers read file->from_top and file->source.
 * Look-ups are cached, and safe on any thread. */
#pragma once

#include "covfold/model/coverage.h"
#include "covfold/project/sources.h"

struct path_options {
    struct strings root_of; /* each "PATTERN=DIR", parted at its last '=' */
    bool from_top;          /* name files from the top even where the inputs share a root */
    bool as_written;        /* look nothing up */
    bool as_lcov;           /* merge by spelling, and warn where that joins two files */
    bool any_case;          /* paths that differ in case only are equal */
};

struct project;

/* Borrows its arguments. */
struct project *project_new(const struct path_options *options, const struct sources *sources,
                            struct diag *diag);
/* Accepts NULL. */
void project_free(struct project *project);

const struct path_options *project_options(const struct project *project);

/* Replaces a file: URI by its path, unless paths are to stay as they are. */
void project_decode(const struct project *project, struct buffer *path);

/* The file that `path` means in the input at `input`, which may be NULL. */
const struct file_identity *project_identify(struct project *project, const char *input,
                                             struct span path);

/* The same for a JVM package and file name, which may be in any module below the top. `module`
 * names it, or is empty; `path` may begin with that name. */
const struct file_identity *project_identify_in_module(struct project *project, const char *input,
                                                       const char *module, struct span path);

/* Gives the files of a coverage that has been read their names, and warns of doubtful ones. */
void project_name_files(struct project *project, struct coverage *coverage);

/* Warns of each --root-of that matched no input with a relative path. */
void project_warn_unused(const struct project *project);

/* Warns, if one substitution would find files that were measured elsewhere below the top. */
void project_warn_moved(struct project *project, const struct coverage *coverage);

/* For each file of `coverage`, the file of `other` that is the same one, or NULL. The two may
 * have been read from different directories. The caller frees the array. */
const struct file **project_pair_files(const struct coverage *coverage,
                                       const struct coverage *other);
