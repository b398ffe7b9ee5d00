/* unlisted.h - knows covfold's files by their looks, where no manifest lists them: covfold 1.0 kept
 * none, and a run that is killed may not have saved it. */
#pragma once

#include "covfold/base/memory.h"

/* Whether `file` is a page of a site whose top is where `path` starts. */
bool looks_like_page(const char *file, const char *path);

/* Visits, by their paths from `top`, the files of such a site that can be no one's copy: those with
 * covfold's looks and one of its fixed names. */
void unlisted_files_find(const char *top, const char *extension,
                         void (*visit)(void *context, const char *path, uint64_t size),
                         void *context);
