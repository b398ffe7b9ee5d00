/* catalogue.h - the little that site-wide pages need of every function group. It is gathered
 * while each file's pages are written, so that groups are worked out once. */
#pragma once

#include "context.h"
#include "covfold/source/function_groups.h"

struct catalogued {
    const struct tree_node *file;
    const char *label;
    const uint32_t *symbols; /* a sum of each instance's, or NULL if they are not mangled */
    uint64_t calls;
    uint32_t label_size, line, missed_lines, instances;
    uint32_t lines, complexity;
    float risk;
    uint32_t piece; /* of its file's table by name; function_pages_write() sets it */
};

/* The groups of one file, in the order of function_groups_of(). */
struct file_catalogue {
    struct catalogued *items;
    size_t count;
};

static inline struct span catalogued_label(const struct catalogued *function)
{
    return (struct span){ function->label, function->label_size };
}

/* The result borrows from `arena` and the model, but not from `groups`. */
struct file_catalogue catalogue_file(struct arena *arena, const struct tree_node *file,
                                     const struct function_groups *groups);

/* Takes a catalogue for each of the tree's files. */
struct rankings *rankings_new(const struct site *site, const struct file_catalogue *catalogues);
void rankings_write(const struct rankings *rankings);
void rankings_free(struct rankings *rankings); /* accepts NULL */
