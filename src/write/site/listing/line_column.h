/* line_column.h - a column beside the code of a source page, such as the tests of each line.
 * To add one, write its add_cell() and give it to the listing in source_page.c. */
#pragma once

#include "covfold/base/buffer.h"
#include "page_outline.h"

struct line_column {
    /* Called for every row, on the page's worker; `a` is NULL where a line has no record. Appends
     * nothing, or <small>, <mark> or <button> elements, which style/source.css sets at the right of
     * the code, the first column outermost. */
    void (*add_cell)(struct buffer *out, const void *data, uint32_t line,
                     const struct annotation *a);
    const void *data; /* must last until the page is saved */
};
