/* modules.h - finds the files that Go names by import path, and JVM tools by package.
 * Each tree and manifest is read when it is first needed, into lists that a key finds at once. */
#pragma once

#include "covfold/project/project.h"
#include "disk.h"

/* The first three are borrowed, and the rest start as zeros. One thread at a time. */
struct modules {
    struct disk *disk;
    const struct sources *sources;
    struct disk_node *top;

    struct name_set lists;
    struct arena arena;
    struct buffer key, text;
};

void modules_free(struct modules *modules);

/* Whether a path that is no file's may be an import path, or a package and a file name. */
bool is_module_path(struct span path);

/* The last `rest_size` bytes of a path lead from `directory` to `node`. */
struct module_file {
    struct disk_node *node, *directory;
    size_t rest_size;
};

struct module_query {
    struct span path;                    /* normalised */
    const struct package_origin *origin; /* if NULL, only the modules above the input are tried */
    struct span input;
    struct disk_node *input_directory;
    struct disk_node *start; /* that directory, or the one that --root-of gives */
    bool start_is_given;

    /* The files that the path may mean, each once. The caller frees the array. */
    VEC(struct module_file) found;
    bool is_told; /* by a manifest above the input, or by the name of a group */
};

void go_modules_find(struct modules *modules, struct module_query *query);
void jvm_sources_find(struct modules *modules, struct module_query *query);

/* The rest is what those two share. */

struct module_link {
    const void *item;
    const struct module_link *next;
};

/* A list is known by its owner, a letter for its kind, and a name. */
struct module_key {
    const void *owner;
    char kind;
    struct span name;
};

/* Puts `item` first. */
void modules_add(struct modules *modules, struct module_key key, const void *item);
const struct module_link *modules_get(struct modules *modules, struct module_key key);
/* Whether this is the first call with that key. */
bool modules_claim(struct modules *modules, struct module_key key);

/* The directories that `is_wanted`, which is asked once for each `kind`: the start and those above
 * it, and then the top and those above it, nearest first. */
const struct module_link *modules_above(struct modules *modules, struct disk_node *start, char kind,
                                        bool (*is_wanted)(struct modules *, struct disk_node *));

/* Adds the file at `rest`, an end of the path, if `directory` has it. */
void module_query_try(struct modules *modules, struct module_query *query,
                      struct disk_node *directory, struct span rest);
