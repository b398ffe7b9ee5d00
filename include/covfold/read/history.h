/* history.h - reads a history file. docs/teams.md has its format. */
#pragma once

#include "covfold/model/history.h"

/* A file that is not there has no builds. Today's label is borrowed. Reports each
 * damaged line, and returns NULL if the run has stopped. */
struct history *history_read(const struct runtime *rt, const char *path, const struct build *today);
