/* movements.h - where coverage has moved between the builds of a history. Without an earlier
 * build, both set nothing. */
#pragma once

#include "../markup/page.h"

enum { DIRECTORIES_A_STEP = 3 };

/* A directory in a step. */
struct mover {
    const char *name;
    struct ratio before, after;
    double weight; /* its part in the step, in lines; negative if it went the other way */
};

struct explained_step {
    const struct history_step *step;
    struct mover largest[DIRECTORIES_A_STEP + 1]; /* the last place is spare */
    size_t movers;                                /* that had a part in it */
};

struct movements {
    struct explained_step falls[MOST_HISTORY_STEPS], rises[MOST_HISTORY_STEPS];
};

/* Sets `falls` and `rises`, which borrow `movements`, and what has `gone` since the previous build.
 */
void set_movements(struct page *page, struct movements *movements);
/* Sets `difference` and `direction` for a row of an index. */
void set_row_movement(struct page *page, const struct tree_node *node);
