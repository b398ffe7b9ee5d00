/* gap_map.h - the strip beside a source that shows where its gaps are. */
#pragma once

#include "covfold/base/buffer.h"
#include "page_outline.h"

/* Appends SVG links, on a scale from 0 to 1000. A short source gets none. */
void gap_map_add_marks(struct buffer *out, const struct page_outline *outline);
