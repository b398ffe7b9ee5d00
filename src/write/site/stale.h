/* stale.h - what earlier reports left in the site's directory. */
#pragma once

#include "context.h"

/* Call it when the whole site is staged. It has those of covfold's files removed, on publishing,
 * that this report would have replaced had it any use for them. With `clean`, the pages of sources
 * that have gone are removed too, and the assets that only they needed. */
void stale_files_remove(const struct site *site);
