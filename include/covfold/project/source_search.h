/* source_search.h - finds the sources on disk that a pattern names. */
#pragma once

#include "covfold/project/sources.h"

/* Appends their paths from the top, or in full outside it. The pattern must match a whole such
 * path, or one of its directories. A source is in a language that tools measure, or has the
 * extension that the pattern spells out. What git ignores is left out. */
void sources_search(const struct runtime *rt, const struct sources *sources, const char *pattern,
                    struct strings *paths);
