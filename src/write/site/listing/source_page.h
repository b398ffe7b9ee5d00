/* source_page.h - a file's annotated source. */
#pragma once

#include "../markup/page.h"
#include "change_marks.h"
#include "listing.h"
#include "test_sets.h"

/* A worker's memory from one file to the next. All zeros is empty. */
struct source_scratch {
    struct buffer raw;
    const char *failure; /* why `raw` is empty, or NULL */
    struct page_outline outline;
    struct change_marks change_marks;
};

void source_scratch_free(struct source_scratch *scratch);
void source_scratch_read(struct source_scratch *scratch, const struct site *site,
                         const struct file *file);

/* Completes and saves a page that was begun for the file just read. `tests` may be NULL. Weighs
 * `functions`, unless the counts may be on the wrong lines. */
void source_page_write(struct page *page, struct source_scratch *scratch,
                       const struct syntax *syntax, struct function_groups *functions,
                       const struct test_sets *tests);
