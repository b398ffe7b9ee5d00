/* summaries.h - the small reports: console text, JSON, Markdown and a badge.
 * Each appends to `out`. `changes` is NULL without a diff or baseline. */
#pragma once

#include "covfold/model/changes.h"

/* A row for each file, and one for the totals. */
void text_file_table(struct buffer *out, const struct coverage *coverage);
/* A line for each kind of data. */
void text_totals(struct buffer *out, const struct coverage *coverage);
/* The patch's rate and the count of each category; with `places`, also the files and lines. */
void text_changes(struct buffer *out, const struct coverage *coverage,
                  const struct changes *changes, bool places);

void json_summary(struct buffer *out, const struct coverage *coverage,
                  const struct changes *changes);

/* Stays within the 65,536 characters of a comment on GitHub. */
void markdown_summary(struct buffer *out, const struct coverage *coverage,
                      const struct changes *changes);

/* Green from `high` percent up, and red below `medium`. */
void badge_svg(struct buffer *out, struct ratio lines, double medium, double high);
