/* source_edits.h - tells when a source is not the text that was measured. */
#pragma once

#include "covfold/model/coverage.h"
#include "covfold/model/doubts.h"
#include "covfold/project/sources.h"

struct source_edit {
    enum edit_sign {
        EDIT_NONE,
        EDIT_CHECKSUM, /* proof: `line` differs from its checksum */
        EDIT_SHORTER,  /* `line` has a count, but is past the end; proof if the file has changed */
        EDIT_NO_CODE,  /* only a guess: `line` has a count, but is blank or a comment */
    } sign;
    uint32_t line;
};

/* `source` is the file's text, and `measured` the coverage's. */
struct source_edit source_edit_of(const struct file *file, struct span source, int64_t measured);

/* Such as "has changed since it was measured: line 3 ...". The caller frees it. */
char *source_edit_clause(struct source_edit edit);

/* Warns of an edit. Where `doubts` is not NULL, proof becomes a doubt about `figures` too. */
void source_edit_report(const struct file *file, struct source_edit edit, struct diag *diag,
                        struct doubts *doubts, unsigned figures);

/* Doubts the counts of each source that differs from its checksums. */
void doubt_edited_sources(const struct runtime *rt, const struct sources *sources,
                          const struct coverage *coverage, struct doubts *doubts);
