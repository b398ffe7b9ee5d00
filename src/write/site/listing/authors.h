/* authors.h - how the site says who last changed lines, and when. */
#pragma once

#include "../markup/page.h"
#include "covfold/model/authorship.h"
#include "line_column.h"

/* Either may be NULL, which is the oldest. */
int compare_newest_first(const struct commit *a, const struct commit *b);

/* Appends the day that it was for the author, as git shows it; nothing if there is no commit. */
void add_commit_day(struct buffer *out, const struct commit *commit);

/* Appends links to runs of lines, each of which is of one commit, with who and when. */
void add_ranges_by_commit(struct page *page, struct buffer *out, const struct tree_node *file,
                          const struct line_range *ranges, size_t count);

/* Says who last changed a line, when and in which commit. `page` is the file's source page. */
struct line_column authors_column(const struct page *page);
