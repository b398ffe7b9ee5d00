/* ratchet.h - the gates that compare with an earlier build. */
#pragma once

#include "covfold/base/path.h"
#include "covfold/transform/gates.h"

/* As for --include, a pattern may match the input's spelling or the name from the top. */
static inline bool pattern_fits(const char *pattern, const struct judged *judged,
                                const struct file_identity *file)
{
    unsigned flags = PATTERN_ANYWHERE | (judged->any_case ? PATTERN_ANY_CASE : 0);

    return path_matches(span_of(pattern), span_of(file->written), flags) ||
           path_matches(span_of(pattern), span_of(file->from_top), flags);
}

/* The totals that no rate may fall from; NULL if there is no earlier build. */
const struct totals *ratchet_mark(const struct judged *judged);
struct verdict judge_drop(const struct gate_options *gates, const struct judged *judged,
                          struct diag *diag);
/* Gives today's build in the history its mark. Figures that are in doubt do not move it. */
void ratchet_move_mark(const struct gate_options *gates, const struct judged *judged,
                       bool is_in_doubt);

/* losses.c */
struct verdict judge_losses(const struct gate_options *gates, const struct judged *judged,
                            struct diag *diag);
