/* blaming.h - what the two ways to find a file's commits share. */
#pragma once

#include <stdatomic.h>

#include "covfold/base/regex.h"
#include "covfold/project/blame.h"
#include "last_changes.h"

struct blaming {
    const struct runtime *rt;
    const struct blame_options *options;
    const struct sources *sources;
    struct coverage *coverage;
    int64_t now;
    atomic_bool has_commits;
    struct last_changes last_changes;

    /* For the built-in gitblame, which calls authors by their addresses. */
    const char *domain, *prefix;
    VEC(struct regex *) abbreviations;

    pthread_mutex_t lock;          /* guards the rest */
    struct name_set first_commits; /* that have been checked for being where a clone was cut off */
    const char *cut_off;           /* the least of those that are, or NULL */
    struct arena arena;
};

/* Each fills file->commits for a source of `lines` lines, or reports why it cannot. */
void blame_by_git(struct blaming *blaming, struct file *file, uint64_t lines);
void blame_by_script(struct blaming *blaming, struct file *file,
                     const uint64_t *lines /* or NULL */);

/* Copies the three texts. */
const struct commit *file_keep_commit(struct file *file, struct span id, struct span author,
                                      struct span full_name, int64_t time, int64_t zone);

/* Reads "Z", "+01", "+0100" or "+01:00" as seconds east of UTC. */
bool parse_zone(struct span text, int64_t *offset);
