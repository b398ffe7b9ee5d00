/* trend.h - the chart of a history, and its latest builds. */
#pragma once

#include "../markup/page.h"

/* Sets the values of trend.html, if there is a history. */
void set_trend(struct page *page);

/* Sets `difference` and `direction`; both are empty if the rate has not moved. */
void set_change(struct page *page, struct ratio before, struct ratio now);
void set_build_name(struct page *page, enum value_id id, const struct build *build);
/* Sets `name`, and `text` to what the name leaves out of its day and commit. */
void set_build(struct page *page, const struct build *build);
