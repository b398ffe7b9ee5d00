/* state.h - what the files of this layer share. */
#pragma once

#include "covfold/project/project.h"
#include "disk.h"
#include "modules.h"

/* One --root-of. */
struct root_rule {
    const char *text, *pattern;
    const char *directory; /* absolute; it need not exist */
    bool used;
};

/* Where the relative paths of one input may start. */
struct input {
    struct name path;
    struct disk_node *directory; /* below the top, if a link leaves a choice */
    bool is_below_top;
    struct root_rule *rule;
    const struct disk_node *start;   /* the deepest directory in which a file was found beside it */
    const struct module *modules[2]; /* above the input and above the top, once `has_modules` */
    bool has_modules;
};

/* An identity, and what has been seen of its use. */
struct answer {
    struct file_identity identity;
    /* Of the inputs of one coverage whose places do not prove it: the first and last by name. */
    const struct input *inputs[2];
};

struct project {
    const struct path_options *options;
    const struct sources *sources;
    struct diag *diag;

    pthread_mutex_t lock; /* guards the rest */
    struct disk disk;
    struct disk_node *top, *working_directory;
    disk_node_list roots; /* the source roots, and then the working directory */
    VEC(struct root_rule) rules;
    struct name_set inputs, questions;
    const struct disk_node
        *copies;                  /* the first directory that was seen to hold copies of sources */
    bool has_more_copies;         /* there is another */
    const struct module *modules; /* below the top, once `has_modules` */
    bool has_modules;
    struct arena arena;
    struct buffer question, path, by_spelling, location, texts[2];
};

/* The caller of these holds the lock. */

const struct file_identity *identify_absolute(struct project *project, struct span path);
/* Whether two files have the same lines. */
bool is_copy_of(struct project *project, struct disk_node *file, const struct disk_node *original);

/* Warns of each path by which inputs may mean different files, and marks its file. */
void warn_of_namesakes(struct project *project, const struct coverage *coverage);

/* The directory of another machine whose place the top has taken, if that finds any of the
 * missing files: the one that finds the most. Returns how many it finds. */
size_t find_former_top(struct project *project, const struct coverage *coverage,
                       struct span *directory);
