/* changes_page.h - what a diff or a baseline says: patch coverage, gains and losses. */
#pragma once

#include "../context.h"

void changes_page_write(const struct site *site);
