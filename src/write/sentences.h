/* sentences.h - tells of a branch, a condition or a region in the source's own terms. */
#pragma once

#include "annotator.h"
#include "quoter.h"

/* Its parts read in this order, and a `target` as "line 57". All but `quote` are covfold's words.
 */
struct sentence {
    char before[48];
    char quote[88]; /* the user's text, on one line, and cut if need be */
    char after[56];
    uint32_t target;

    struct span subject; /* of the source, or empty */
    bool is_unrun;       /* the subject is code that never ran */
    enum { TELLS_MUCH, TELLS_LITTLE, TELLS_OF_EXCEPTION } worth;
};

/* Such as "a > b was never true", or for one that was taken "a > b was true". Returns false if the
 * data tells only its number. `index` is among the line's branches. */
bool sentence_of_branch(struct quoter *quoter, const struct annotation *line, size_t index,
                        struct sentence *sentence);
/* Of one that has a label. */
void sentence_of_label(const struct branch *branch, struct sentence *sentence);
/* Such as "b was not shown to matter". */
void sentence_of_condition(struct quoter *quoter, const struct condition *condition,
                           struct sentence *sentence);
/* Such as "f(x) never ran". */
void sentence_of_missed_region(struct quoter *quoter, const struct region *region,
                               struct sentence *sentence);

/* Appends it as plain text, with the quote as it is. */
void sentence_append(struct buffer *out, const struct sentence *sentence);
