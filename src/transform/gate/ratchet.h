/* ratchet.h - the gates that compare with an earlier build. */
#pragma once

#include "covfold/transform/gates.h"

/* The totals that no rate may fall from; NULL if there is no earlier build. */
const struct totals *ratchet_bar(const struct judged *judged);
struct verdict judge_drop(double most_points, const struct judged *judged, struct diag *diag);
struct verdict judge_losses(const struct judged *judged, struct diag *diag);
