/* draft.h - the section that a reader is collecting for coverage_add().
 * Records may come in any order and repeat. All zeros is an empty draft. One thread at a time. */
#pragma once

#include "covfold/base/buffer.h"
#include "covfold/base/diag.h"
#include "covfold/model/line_set.h"

struct draft {
    struct section records; /* VEC_PUSH onto its tables, with names from draft_name() */
    TABLE(struct checksum_record) checksums, versions, fingerprints;
    struct line_set excluded; /* as in struct file, but its ranges may be in any order */
    bool has_unknown_text;    /* likewise */
    unsigned traits;          /* see enum trait */
    struct arena names;
    size_t name_bytes;            /* asked of draft_name() */
    struct name_set shared_names; /* once that is much, equal names are stored once */
    size_t compacted_size;        /* what the last draft_compact() left */
    struct buffer test;           /* scratch space for coverage_add() */
};

/* Copies `text` for a record of this draft. The name may have no hash. */
struct name *draft_name(struct draft *draft, struct span text);

/* The same without the copy, or a NUL. `text` must last until the draft is added. */
static inline struct name *draft_borrow_name(struct draft *draft, struct span text)
{
    struct name *name = arena_alloc(&draft->names, sizeof *name);

    *name = (struct name){ .text = text.data, .size = (uint32_t)text.size };
    return name;
}

/* An MD5 in hex or padded base64 is stored as lcov writes it, in base64 without padding. */
void draft_add_checksum(struct draft *draft, uint32_t line, struct span value, uint64_t input_line);
void draft_add_version(struct draft *draft, struct span value, uint64_t input_line);

/* Combines repeated records if there are many, so that a vast section stays small. */
void draft_compact(struct draft *draft);
/* Empties the draft for reuse. */
void draft_clear(struct draft *draft);
void draft_free(struct draft *draft);
