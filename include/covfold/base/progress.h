/* progress.h - one line on a terminal that tells how far long work has come.
 * Safe on any thread. Every function accepts NULL and then does nothing. */
#pragma once

#include <stddef.h>

struct progress;

/* Returns NULL unless standard error is a terminal. */
struct progress *progress_new(void);
void progress_free(struct progress *progress);

/* Draws a few times a second at most, and not at all in a short run. */
void progress_show(struct progress *progress, const char *activity, size_t done, size_t total);
void progress_erase(struct progress *progress);
