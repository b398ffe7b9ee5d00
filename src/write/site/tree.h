/* tree.h - the site's directories and files, and where their pages go.
 * Whatever the source paths are, no two entries share a page and all pages are inside the site. */
#pragma once

#include "covfold/write/site.h"

/* The names of the site's own files, other than pages, begin so. */
#define ASSET_PREFIX "covfold-"

typedef VEC(const struct doubt *) doubt_list;

struct tree_node {
    struct name key; /* a file's own; a directory's place on the disk, with its '/', if known */
    const struct file *file;  /* NULL for a directory */
    struct tree_node *parent; /* whose index lists it; NULL for the top, and if it has no page */
    const struct tree_node *directory; /* that a file is in, whatever the layout */
    VEC(struct tree_node *) children;
    struct span path; /* as shown: "src/a.c", "src/", or empty for the top */
    struct span stem; /* how the names of its pages begin, from the top of the site */
    struct span href; /* the stem as an address */
    size_t number;    /* its place in the tree's `files` or `directories` */
    struct totals totals;
    bool counts_instances; /* of templates or constructors, each as a function */
    doubt_list doubts;     /* about the files in it, measured or not; the top has all */
    unsigned doubted;      /* the figures that those touch, and the tree's general ones */
};

struct tree {
    VEC(struct tree_node *) files;       /* by shown path, as compare_names() has it */
    VEC(struct tree_node *) directories; /* the top first, and each before those in it */
    struct tree_node *top;
    struct name_set by_key;
    doubt_list general;      /* those about any file */
    struct strings prefixes; /* what was taken off the paths */
    struct arena arena;
};

void tree_build(struct tree *tree, const struct site_options *options,
                const struct output_subject *subject);
void tree_free(struct tree *tree);

/* NULL if the file is not measured. */
static inline struct tree_node *tree_find(const struct tree *tree, const struct file_identity *file)
{
    return name_set_find(&tree->by_key, &file->key);
}

/* Whether it is a directory that only holds one other, as the first two of src/main/java are. */
static inline bool node_is_passed_over(const struct tree_node *node)
{
    return node->children.count == 1 && !node->children.items[0]->file;
}

static inline const struct tree_node *end_of_chain(const struct tree_node *node)
{
    while (node_is_passed_over(node))
        node = node->children.items[0];
    return node;
}

static inline uint64_t node_missed_lines(const struct tree_node *node)
{
    return missed_lines_of(&node->totals);
}
