/* state.h - what the files that identify paths share. */
#pragma once

#include "covfold/project/project.h"
#include "disk.h"
#include "modules.h"
#include "selection.h"

/* One --root-of. */
struct root_rule {
    const char *text, *pattern;
    const char *directory; /* absolute; it need not exist */
    bool used;
};

/* Where the relative paths of one input may start. */
struct input_place {
    struct name path;
    struct disk_node *directory; /* below the top, if a link leaves a choice */
    bool is_below_top;
    struct root_rule *rule;
    const struct disk_node *start; /* the deepest directory in which a file was found beside it */
};

/* A path as it was written, and the directory that it starts from. */
struct question {
    struct span spelling;
    const char *root; /* NULL to try the source roots */
    size_t prefix;    /* the bytes of the normalised path that stand for `root` */
};

/* The first and the last by name of some inputs, which are the same if there is only one. */
struct input_range {
    const struct input_place *first, *last;
};

struct answer {
    struct name question;
    struct file_identity identity;
    bool is_rooted; /* the question had a root */
    bool is_named;  /* by an input, so the patterns have judged it */

    /* Since the last project_doubt_namesakes(). */
    struct input_range inputs; /* that name it, and whose places do not prove it */
    disk_node_list rivals;     /* the files that one input's own roots or modules lead to */
    const char *cure;          /* for those */
};

struct project {
    const struct path_options *options;
    const struct sources *sources;
    struct resolver *resolver;
    struct selection *selection;
    struct diag *diag;

    pthread_mutex_t lock; /* guards the rest */
    struct disk disk;
    struct disk_node *top, *repository, *working_directory;
    disk_node_list roots; /* the source roots, and then the working directory */
    VEC(struct root_rule) rules;
    struct name_set inputs, questions;
    VEC(struct answer *) answers;
    struct modules modules;
    struct arena arena;
    struct buffer question, path, by_spelling, location, texts[2];
};

static inline bool merges_by_spelling(const struct project *project)
{
    return project->options->as_written || project->options->as_lcov;
}

/* The caller of these holds the lock, or is the only thread. */

/* NULL if the file does not exist. */
static inline struct disk_node *node_of(struct project *project, const struct file_identity *file)
{
    return file->exists ? disk_find_file(&project->disk, NULL, span_of(file->location)) : NULL;
}

/* answers.c */
struct answer *ask(struct project *project, struct question question);

/* relative_paths.c */
void add_root_rule(struct project *project, const char *text);
struct answer *ask_from_input(struct project *project, const struct source_path *source,
                              struct span spelling);
void input_range_add(struct input_range *range, const struct input_place *input);
/* Whether two files have the same lines. */
bool is_copy_of(struct project *project, struct disk_node *file, const struct disk_node *original);

/* namesakes.c: whether the file has counts past the end of the text at `source`. */
bool has_lines_beyond(const struct project *project, const struct file *file, const char *source);

/* moved.c: the directory of another machine whose place the top has taken, with its last '/', and
 * how many missing files that finds. It is empty if there is none. */
struct span find_former_top(struct project *project, const struct coverage *coverage,
                            size_t *files);
