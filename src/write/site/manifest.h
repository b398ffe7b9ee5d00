/* manifest.h - the list of the files that covfold has written in a site's directory. Only those are
 * removed, and only those replaced, unless the options allow more. Failures are reported. */
#pragma once

#include "context.h"

/* Reads the earlier list. Other runs that write this site wait until this one has published. */
struct manifest *manifest_open(const struct site *site);
/* Accepts NULL. */
void manifest_free(struct manifest *manifest);

/* These take a path from the top, and are safe on any thread. */
MUST_CHECK bool manifest_allows(const struct site *site, const char *path);
void manifest_add(struct manifest *manifest, const char *path, uint64_t size);

/* Call it when the whole site is staged. It stages the list, and has the earlier files removed that
 * this report has no use for. The pages of sources that no input names any more stay, with their
 * assets, unless the options ask for `clean` or `no_source`. */
void manifest_save(const struct site *site);
