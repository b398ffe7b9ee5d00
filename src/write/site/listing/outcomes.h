/* outcomes.h - the markup of a line's branches and MC/DC conditions:
 *
 *   <details><summary>1/2</summary><p>branch 0 taken 34×<p class=m>branch 1 not taken</details>
 */
#pragma once

#include "annotations.h"
#include "covfold/base/buffer.h"
#include "covfold/model/changes.h"

/* The line must have branches or conditions. `changes` may be NULL. */
void outcomes_add(struct buffer *out, const struct annotation *a,
                  const struct file_changes *changes);
