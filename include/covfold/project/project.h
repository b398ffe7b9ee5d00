/* project.h - the one answer to "which file is this?"; docs/paths.md has the rules.
 * Readers ask before they call coverage_add(). Look-ups are cached, and safe on any thread. */
#pragma once

#include "covfold/model/coverage.h"
#include "covfold/model/doubts.h"
#include "covfold/project/resolver.h"
#include "covfold/project/root_index.h"
#include "covfold/project/sources.h"

struct path_options {
    struct strings substitutions; /* applied in order, to the path as written */
    struct strings include;       /* if there are any, a file must match one */
    struct strings exclude;       /* beats `include` */
    struct strings portable;      /* those patterns that serve every checkout, wherever it is */
    bool whole_path;              /* patterns match whole paths only, as in lcov 1.16 */

    struct strings root_of; /* each "PATTERN=DIR", parted at its last '=' */
    bool from_top;          /* name files from the top even where their paths are absolute */
    bool as_written;        /* equal paths are one file, and different paths are two */
    bool as_lcov;           /* the same, with a warning where that joins two files */
    bool keeps_spelling;    /* of a path that starts at the top, as the drop-ins do */
    bool any_case;          /* paths that differ in case only are equal */
};

/* What a message advises for a relative path that may mean another file. */
#define ROOT_OF_CURE "--root-of PATTERN=DIR says where an input's paths start"

struct project;

/* Borrows its arguments; `resolver` may be NULL. Reports a bad substitution and returns NULL. */
struct project *project_new(const struct path_options *options, const struct sources *sources,
                            struct resolver *resolver, struct diag *diag);
/* Accepts NULL. */
void project_free(struct project *project);

/* What a format tells of a path that it gives by package. */
struct package_origin {
    bool is_import_path;      /* of Go; the rest is for the JVM, and may be empty */
    const char *title;        /* of the report */
    const char *groups;       /* around the package, outermost first, with '/' between them */
    const char *label;        /* a directory put before the path, to keep it from a namesake */
    const char *rival_groups; /* the same as `groups` for another that has the path, or NULL */
};

/* A source's path, and what its input tells of it. */
struct source_path {
    /* As written: a path, a file: URI, a Go import path, or a JVM package's directories and a
     * file name. */
    struct span path;
    const char *input; /* its place tells where a relative `path` starts; may be NULL */
    /* Directories of which one has `path`, as Cobertura lists them, and the input's own index of
     * them. Both may be NULL. */
    const struct strings *roots;
    struct root_index *index;
    const struct package_origin *origin; /* NULL unless the format names files by package */
};

/* The file that the path means once it is rewritten, and whether the patterns keep it. */
const struct file_identity *project_identify(struct project *project,
                                             const struct source_path *source);
/* A token that tracefiles of one directory share; NULL for one that --root-of matches. */
const void *project_place_of(struct project *project, const char *input);
/* Whether the path that gave `file` gives it in every tracefile of the same place. Of those that
 * name it, only the first and the last by name need then call project_identify(). */
bool project_is_plain(const struct project *project, const struct file_identity *file);
/* The file at a path that no input gives, which is therefore neither rewritten nor excluded. */
const struct file_identity *project_file_at(struct project *project, struct span path);
/* Whether the patterns would keep such a file, were it measured. */
bool project_would_keep(struct project *project, const struct file_identity *file);
/* Whether --exclude names it, whatever --include says. */
bool project_excludes(struct project *project, const struct file_identity *file);

/* The rest are for one thread, while no other asks. */

/* Call it once for each coverage, as soon as that is read and finished. Adds a doubt about
 * `figures` for each of its paths that may mean several files. */
void project_doubt_namesakes(struct project *project, const struct coverage *coverage,
                             unsigned figures, struct doubts *doubts);

/* Call it before that. Warns of each name that would not lead back to its file, were the coverage
 * saved as `tracefile` and read again. */
void project_warn_unstageable(struct project *project, const struct coverage *coverage,
                              const char *tracefile);

/* Warns of each pattern, substitution and --root-of that has matched nothing. */
void project_warn_unused(const struct project *project);
/* Appends the paths that the patterns have dropped, in order, each once. */
void project_list_excluded(const struct project *project, struct strings *paths);

/* Warns, if one substitution would find files that were measured elsewhere below the top. */
void project_warn_moved(struct project *project, const struct coverage *coverage);

/* For each file of `coverage`, the file of `other` that is the same one, or NULL. The two may
 * have been read from different directories. The caller frees the array. */
const struct file **project_pair_files(const struct coverage *coverage,
                                       const struct coverage *other);
