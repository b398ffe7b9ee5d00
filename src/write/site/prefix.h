/* prefix.h - shortens source paths to those that the site shows. */
#pragma once

#include "covfold/write/site.h"

/* Directories below this many are not told apart. */
enum { MAX_SITE_DEPTH = 48 };

/* Returns a path for each file of the coverage, with no '/' at its start; two may be equal.
 * Appends the prefixes that were taken off to `prefixes`. */
struct span *shorten_paths(struct arena *arena, const struct site_options *options,
                           const struct output_subject *subject, struct strings *prefixes);
