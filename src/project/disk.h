/* disk.h - a cache of what exists, which asks the system once for each name. One thread at a time.
 * Nothing is kept below a missing directory, so paths from elsewhere cost no memory. */
#pragma once

#include "covfold/base/buffer.h"
#include "covfold/model/name.h"

/* A directory or a file, never a link: paths that lead to one place give one entry. */
struct entry {
    const char *path;     /* absolute */
    struct entry *parent; /* "/" is its own */
    bool is_directory;
    unsigned questions; /* names in it that the system was asked for */

    /* The last file whose text this one's was compared with, and the result. */
    const struct entry *compared;
    bool is_same;
};

/* All zeros is an empty one. */
struct disk {
    struct name_set names;
    struct entry *root;
    struct arena arena;
    struct buffer scratch;
};

void disk_free(struct disk *disk);

/* These take normalised paths, which start at `from` unless they begin with '/'. */

/* Follows as much of `rest` as exists, and returns where that ends. */
struct entry *disk_follow(struct disk *disk, struct entry *from, struct span *rest);
/* These return NULL if there is no such thing. */
struct entry *disk_find(struct disk *disk, struct entry *from, struct span path);
struct entry *disk_find_file(struct disk *disk, struct entry *from, struct span path);
/* Replaces `out` by the absolute path, with the links that exist followed. */
void disk_resolve(struct disk *disk, struct entry *from, struct span path, struct buffer *out);

typedef VEC(struct entry *) entry_list;

/* Appends the directories in `directory` by name, but for hidden ones. */
void disk_list_directories(struct disk *disk, struct entry *directory, entry_list *found);

/* Whether `entry` is `directory` or lies below it. */
bool entry_is_within(const struct entry *entry, const struct entry *directory);
