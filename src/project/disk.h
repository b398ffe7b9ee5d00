/* disk.h - a cache of what exists, which asks the system once for each name. One thread at a time.
 * Nothing is kept below a missing directory, so paths from elsewhere cost no memory. */
#pragma once

#include "covfold/base/buffer.h"
#include "covfold/base/name.h"

/* A directory or a file, never a link: paths that lead to one place give one node. */
struct disk_node {
    const char *path;         /* absolute */
    struct disk_node *parent; /* "/" is its own */
    bool is_directory;
    unsigned questions; /* names in it that the system was asked for */

    /* The last file whose text this one's was compared with, and the result. */
    const struct disk_node *compared;
    bool is_same;
};

/* All zeros is an empty one. */
struct disk {
    bool any_case; /* a missing name finds one that differs in case only */
    struct name_set names;
    struct disk_node *root;
    struct arena arena;
    struct buffer scratch;
};

void disk_free(struct disk *disk);

/* These take normalised paths, which start at `from` unless they begin with '/'. */

/* The deepest directory on the way that exists. */
struct disk_node *disk_reach(struct disk *disk, struct disk_node *from, struct span path);
/* These return NULL if there is no such thing. */
struct disk_node *disk_find(struct disk *disk, struct disk_node *from, struct span path);
struct disk_node *disk_find_file(struct disk *disk, struct disk_node *from, struct span path);
/* Replaces `out` by the absolute path, with the links that exist followed. */
void disk_resolve(struct disk *disk, struct disk_node *from, struct span path, struct buffer *out);

typedef VEC(struct disk_node *) disk_node_list;

/* Unless the list has it. */
void disk_node_list_add(disk_node_list *list, struct disk_node *node);

enum { MOST_WALKED_DIRECTORIES = 20000 };

/* Visits `top` and the directories below it, level by level up to a limit, but none that is hidden,
 * a link or a node_modules. `visit` returns whether to go into one. */
void disk_walk(struct disk *disk, struct disk_node *top,
               bool (*visit)(void *context, struct disk_node *directory), void *context);

/* Whether `node` is `directory` or lies below it. */
bool disk_node_is_within(const struct disk_node *node, const struct disk_node *directory);
