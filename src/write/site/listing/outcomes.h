/* outcomes.h - the markup of a line's branches and MC/DC conditions:
 *
 *   <details><summary>1/2</summary><p>branch 0 taken 34×<p class=m>branch 1 not taken</details>
 */
#pragma once

#include "../../shortfalls.h"
#include "covfold/base/buffer.h"
#include "covfold/model/changes.h"

/* Appends those that tell more than a count does, each as a <p class=m>, for all to see. */
void outcomes_add_shortfalls(struct buffer *out, const struct shortfalls *shortfalls);
/* The line must have branches or conditions. `changes` may be NULL. */
void outcomes_add(struct buffer *out, struct quoter *quoter, const struct annotation *a,
                  const struct file_changes *changes);
