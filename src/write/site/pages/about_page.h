/* about_page.h - how the report was made. Write it last, since it lists the run's warnings. */
#pragma once

#include "../context.h"

void about_page_write(const struct site *site);
