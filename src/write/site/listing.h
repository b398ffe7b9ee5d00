/* listing.h - the markup of annotated source. It is most of a site's bytes and most of the time
 * that writing one takes, so it is terse and does not go through a template:
 *
 *   <li id=L32 class=p><a href=#L32>32</a><var>340k</var><b>if</b> (x)
 *   <details><summary>1/2</summary><p>0: 340000<p class=m>1: not taken</details>
 *
 * The class is `m` for a missed line and `p` for a partial one. */
#pragma once

#include "annotations.h"
#include "syntax.h"
#include "test_sets.h"

struct listing {
    const struct section *section;
    const struct annotations *annotations;
    const struct test_sets *tests; /* may be NULL */
    bool has_baseline;
    struct lexer lexer;
    struct span source; /* a padded_span() from html_add_source() */
};

/* Appends a row for each line of the source, and for each annotation that is not on one.
 * Returns how many lines the source has. */
size_t listing_add_rows(struct buffer *out, const struct listing *listing);

/* Appends SVG links that show where the gaps are, on a scale from 0 to 1000. */
void listing_add_gap_marks(struct buffer *out, const struct annotations *annotations,
                           size_t source_lines);
