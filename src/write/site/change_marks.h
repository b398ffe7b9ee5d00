/* change_marks.h - what a diff or a baseline adds to a source page. */
#pragma once

#include "line_column.h"
#include "page.h"

/* Labels the lines of the page's file that have changed. The site must have changes. */
struct line_column changes_column(const struct page *page);
