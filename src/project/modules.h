/* modules.h - finds the files that Go names by import path, and JVM tools by package. */
#pragma once

#include "covfold/project/sources.h"
#include "disk.h"

/* The paths that begin with `prefix` go on in `directory`. */
struct module {
    struct span prefix;
    struct entry *directory;
    const struct module *next;
};

/* Whether a path that is no file's may be an import path, or a package and a file name. */
bool is_module_path(struct span path);

/* The modules of `directory` and of those above it, nearest first. They last as long as `disk`. */
const struct module *modules_above(struct disk *disk, const struct sources *sources,
                                   struct entry *directory);

/* The first module that has the file, or NULL. Takes its prefix off `path`. */
const struct module *modules_find(struct disk *disk, const struct module *modules,
                                  struct span *path);
