/* html.h - users' bytes as HTML text and as parts of addresses. */
#pragma once

#include "covfold/base/buffer.h"

/* Safe between tags and within double quotes. */
void html_add_text(struct buffer *out, struct span text);
/* The same, with an ellipsis for what is past `limit` bytes. */
void html_add_excerpt(struct buffer *out, struct span text, size_t limit);
/* Appends what html_add_text() has made, with <wbr> between the parts of its long words. */
void html_add_breaks(struct buffer *out, struct span html);
/* Safe between tags only. Tabs and line ends stay. */
void html_add_source(struct buffer *out, struct span text);
/* The first byte from `at` on that it would not leave as it is, or the end of a padded_span(). */
const char *html_plain_source_end(const char *at);
/* Percent-encodes all but letters, digits and "/-._~". */
void html_add_address(struct buffer *out, struct span path);
