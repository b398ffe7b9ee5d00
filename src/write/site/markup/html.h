/* html.h - users' bytes as HTML text and as parts of addresses. */
#pragma once

#include "covfold/base/buffer.h"

/* Safe between tags and within double quotes. */
void html_add_text(struct buffer *out, struct span text);
/* The same, with an ellipsis for what is past `limit` bytes. */
void html_add_excerpt(struct buffer *out, struct span text, size_t limit);
/* Safe between tags only. Tabs stay, and every line end becomes LF. */
void html_add_source(struct buffer *out, struct span text);
/* How many lines that gives. */
size_t html_count_source_lines(struct span text);
/* Percent-encodes all but letters, digits and "/-._~". */
void html_add_address(struct buffer *out, struct span path);
