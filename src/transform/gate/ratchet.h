/* ratchet.h - the gates that compare with an earlier build. `texts` holds the verdict's words. */
#pragma once

#include "covfold/transform/gates.h"

/* Needs a baseline, or else a history. */
struct verdict judge_drop(double most_points, const struct judged *judged, struct diag *diag,
                          struct arena *texts);
/* Needs a baseline. */
struct verdict judge_losses(const struct judged *judged, struct diag *diag, struct arena *texts);
