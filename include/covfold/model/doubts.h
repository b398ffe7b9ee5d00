/* doubts.h - proof that a figure may be wrong. A doubt fails each gate that it could sway, and
 * every summary tells of it. What is only a guess is a plain warning, and no doubt. */
#pragma once

#include "covfold/base/diag.h"
#include "covfold/model/identity.h"
#include "covfold/model/totals.h"

/* The figures that a doubt touches. */
enum doubted {
    DOUBTED_COUNTS = 1,    /* today's */
    DOUBTED_DIFF = 2,      /* which lines have changed */
    DOUBTED_PATCH = 4,     /* that, or the counts of those lines */
    DOUBTED_BASELINE = 8,  /* its counts */
    DOUBTED_PAIRING = 16,  /* which of its files is which of today's */
    DOUBTED_BRANCHES = 32, /* today's, and no other counts */
    DOUBTED_REGIONS = 64,  /* likewise */
    DOUBTED_AUTHORS = 128, /* who changed the lines, and when */

    DOUBTED_RATES = DOUBTED_COUNTS | DOUBTED_BRANCHES | DOUBTED_REGIONS,
    DOUBTED_CHANGES = DOUBTED_DIFF | DOUBTED_PATCH | DOUBTED_BASELINE | DOUBTED_PAIRING,
};

/* The figures of which any puts today's rate of a metric in doubt. */
static inline unsigned doubted_with(enum metric metric)
{
    return DOUBTED_COUNTS | (metric == METRIC_BRANCHES ? DOUBTED_BRANCHES : 0) |
           (metric == METRIC_REGIONS ? DOUBTED_REGIONS : 0);
}

struct doubt {
    enum fault fault;
    unsigned figures;
    char *text;          /* a clause: the proof, and the cure */
    identity_list files; /* that it concerns; none stands for any */
};

/* All zeros is none. One thread at a time. */
struct doubts {
    struct doubt *items;
    size_t count, capacity;
};

/* Warns, and keeps the doubt unless --ignore-errors clears its class. Takes what it points to.
 * With NULL for `doubts`, it only warns. */
void doubts_add(struct doubts *doubts, struct diag *diag, struct doubt doubt);
/* The same for one that concerns one file, or with NULL any. Takes `text`. */
void doubt_file(struct doubts *doubts, struct diag *diag, enum fault fault, unsigned figures,
                const struct file_identity *file, char *text);
/* The first about any of `figures`, or NULL. */
const struct doubt *doubts_find(const struct doubts *doubts, unsigned figures);
void doubts_free(struct doubts *doubts);
