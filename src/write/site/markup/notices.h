/* notices.h - what a reader must know before a page's figures: the doubts, and the gates. */
#pragma once

#include "page.h"

/* Sets `notices` to the first few doubts about `figures` of the page's node, and `more_notices` if
 * there are others. */
void set_notices(struct page *page, unsigned figures);
/* Sets `gates`. */
void set_gates(struct page *page);
