/* modules.h - finds the files that Go names by import path, and JVM tools by package. */
#pragma once

#include "covfold/project/sources.h"
#include "disk.h"

/* The paths that begin with `prefix` go on in `directory`. */
struct module {
    struct span prefix;
    struct disk_node *directory;
    const struct disk_node *home; /* which has its go.mod or its src */
    const struct module *next;
};

/* Whether a path that is no file's may be an import path, or a package and a file name. */
bool is_module_path(struct span path);

/* The modules of `directory` and of those above it, nearest first. They last as long as `disk`. */
const struct module *modules_above(struct disk *disk, const struct sources *sources,
                                   struct disk_node *directory);

/* The JVM modules of `top` and of the directories below it. */
const struct module *modules_below(struct disk *disk, struct disk_node *top);

/* Whether a build may call the module so, as Maven calls "core" "acme-core". */
bool module_is_called(const struct module *module, const char *name);

/* If it has, `path` becomes the file's below the module's directory. */
bool module_has_file(struct disk *disk, const struct module *module, struct span *path);
/* The same for the first module that has the file, or NULL. */
const struct module *modules_find(struct disk *disk, const struct module *modules,
                                  struct span *path);
