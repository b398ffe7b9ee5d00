/* change_marks.h - what a diff or a baseline adds to a file's pages: labels, and a way to step
 * from each change to the next through the whole site. */
#pragma once

#include "../markup/page.h"
#include "line_column.h"

/* Those of a node's file; NULL if the site has no changes. */
const struct file_changes *changes_of_node(const struct site *site, const struct tree_node *file);

/* Appends a space and the label of a change, or nothing for CHANGE_KINDS. */
void add_change_label(struct buffer *out, enum change change);
/* Appends such as "2 branches". */
void add_count_of(struct buffer *out, uint64_t count, enum metric metric);

/* All zeros is empty. */
struct change_marks {
    const struct file_changes *file;
    bool has_baseline;
    VEC(uint32_t) stops;  /* the first line of each run of changes */
    struct buffer onward; /* the address of the next file's first stop */
};

/* Replaces the contents, and sets the values of a source page that lead to the changes. */
void change_marks_build(struct change_marks *marks, struct page *page);
void change_marks_free(struct change_marks *marks);

/* Sets `start_href` to the first stop of the whole site, if there is one. */
void set_first_change_link(struct page *page);

struct line_column changes_column(const struct change_marks *marks);
