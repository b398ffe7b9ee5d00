/* history.h - reads a history file. docs/teams.md has its format. */
#pragma once

#include "covfold/model/history.h"

/* A file that is not there has no builds, and draws a warning if the run will not make it.
 * Unless it is read-only, other runs wait until this one has published it.
 * Today's top and label are borrowed. Reports each damaged line, and returns NULL if the run has
 * stopped. */
struct history *history_read(const struct runtime *rt, const char *path, bool is_read_only,
                             const struct build *today, const struct coverage *coverage);
