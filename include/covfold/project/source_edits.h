/* source_edits.h - tells when a source is not the text that was measured. */
#pragma once

#include "covfold/model/coverage.h"
#include "covfold/model/doubts.h"
#include "covfold/project/sources.h"

struct source_edit {
    enum edit_sign {
        EDIT_NONE,
        EDIT_FINGERPRINT, /* proof: the text differs from its fingerprint */
        EDIT_CHECKSUM,    /* proof: `line` differs from its checksum */
        EDIT_SHORTER, /* `line` has a count, but is past the end; proof if the file has changed */
        EDIT_NO_CODE, /* only a guess: `line` has a count, but is blank or a comment */
    } sign;
    uint32_t line;
};

/* What the file's fingerprint, or else its checksums, prove of `source`. */
struct source_edit source_edit_proven(const struct file *file, struct span source);
/* The same, or else the other signs. `source` is the file's text, and `measured` the coverage's. */
struct source_edit source_edit_of(const struct file *file, struct span source, int64_t measured);

/* Such as "has changed since it was measured: line 3 ...". The caller frees it. */
char *source_edit_clause(struct source_edit edit);

/* Warns of an edit. Unless `doubts` is NULL, it is added to them, as one about `figures`. */
void source_edit_report(const struct file *file, struct source_edit edit, struct diag *diag,
                        struct doubts *doubts, unsigned figures);

/* Doubts the counts of each source for which there is such proof. Without `by_checksums`, only
 * those with a fingerprint are read. */
void doubt_edited_sources(const struct runtime *rt, const struct sources *sources,
                          const struct coverage *coverage, bool by_checksums,
                          struct doubts *doubts);

/* Gives each file whose counts are fresh the fingerprint of its source, unless that is in doubt or
 * seems edited. */
void fingerprint_sources(const struct runtime *rt, const struct sources *sources,
                         const struct doubts *doubts, struct coverage *coverage);
