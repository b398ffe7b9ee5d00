/* extent.h - what of a build is the project's own code. docs/capture.md has the rules. */
#pragma once

#include "covfold/model/coverage.h"

/* Whether a .gcno or .gcda is of a program that a build system compiled to try the compiler.
 * The first `searched` bytes of `path` are the directory that the user named. */
bool is_compiler_probe(const char *path, size_t searched);

/* Whether a compiler is given such a file, and does not merely include it. */
bool is_main_source(const struct file_identity *file);

/* Whether the file is the system's or a package manager's, and none of `roots` lies within that. */
bool is_installed(const struct file_identity *file, const struct strings *roots);

/* Drops the records of the files that are installed, or that lie neither below `roots` nor with a
 * main source, and notes how many. The coverage is not finished, and has only this capture. */
void drop_external_sources(struct coverage *coverage, const struct strings *roots,
                           struct diag *diag);
