/* files.h - directories and descriptors. */
#pragma once

#include <sys/stat.h>

#include "covfold/base/diag.h"

/* What tells one file from another, whatever its names. */
struct file_id {
    uint64_t device, inode;
};

static inline struct file_id file_id_of(const struct stat *status)
{
    return (struct file_id){ status->st_dev, status->st_ino };
}

static inline int file_id_compare(struct file_id a, struct file_id b)
{
    return a.device != b.device ? COMPARE(a.device, b.device) : COMPARE(a.inode, b.inode);
}

/* For a name_set of files. It borrows `id`. */
static inline struct span file_id_bytes(const struct file_id *id)
{
    return (struct span){ (const char *)id, sizeof *id };
}

struct search {
    const char *suffix; /* of the wanted files; if it is NULL, `wanted` decides */
    bool (*wanted)(const void *context, struct span base_name);
    /* Asked of each wanted file, and each directory below the first. May be NULL. */
    bool (*passes_over)(const void *context, const char *path, const struct stat *status);
    const void *context;
    bool shallow;      /* stay out of subdirectories */
    bool follow_links; /* into directories; links to files always count */
};

/* Appends the wanted files below `directory`, in a fixed order, each once however many links lead
 * to it, and without the litter that macOS and Emacs leave beside them. What cannot be read is an
 * error of class `missing`. Returns whether to carry on. */
bool find_files(struct diag *diag, const char *directory, const struct search *search,
                struct strings *found);

bool is_directory(const char *path);
/* Whether there is anything of that name, or path, in it. */
bool directory_has(struct span directory, const char *name);
/* Fills `status` too. */
bool is_regular_file(const char *path, struct stat *status);

/* When it was last written, in nanoseconds since 1970. */
static inline int64_t file_time(const struct stat *status)
{
    enum { SECOND = 1000000000 };

    return MIN(MAX(status->st_mtim.tv_sec, 0), INT64_MAX / SECOND - 1) * SECOND +
           status->st_mtim.tv_nsec;
}

/* These return false with errno set. */
MUST_CHECK bool write_all(int descriptor, struct span bytes);
/* Accepts the -1 of a failed open. */
MUST_CHECK bool write_and_close(int descriptor, struct span bytes);
/* Copies all that can be read, whatever size the file claims, and closes `descriptor`. */
MUST_CHECK bool copy_file(const char *path, int descriptor);
/* Waits until a file or directory is on the disk. */
bool sync_file(const char *path);
/* Follows no link. */
bool remove_tree(const char *path);

/* Renames `from` to `to`. If both are directories, moves each entry in the same way, so that what
 * else is in `to` stays. Reports a failure. */
MUST_CHECK bool move_into_place(struct diag *diag, const char *from, const char *to);
