/* group_pages.h - coverage by owner, by author and by age, and a page of each group's lines. */
#pragma once

#include "../markup/page.h"

void group_pages_write(const struct site *site);
