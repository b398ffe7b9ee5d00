/* functions.h - pairs a section's function records, which may come in any order.
 *
 * The k-th FNDA of a name belongs to its k-th FN. "FN:19,1,2" may be the function "2" that ends on
 * line 1 or the function "1,2": it is the latter if an FNDA calls it so. */
#pragma once

#include "covfold/model/draft.h"

/* All zeros is empty. */
struct function_records {
    bool borrows;                         /* the text outlives the section, so names need no copy */
    VEC(struct declaration) declarations; /* FN */
    size_t paired;                        /* so many FNDA came in the order of their FN */
    VEC(struct tally) tallies;            /* the other FNDA */
    VEC(struct leader) leaders;           /* FNL */
    VEC(struct tally) aliases;            /* FNA, unless it followed its FNL */
    size_t compacted_size;
    bool is_folded; /* repeats have been combined, and their order is lost */
};

/* `rest` is what follows the start line. */
void functions_declare(struct function_records *records, struct draft *draft, uint32_t line,
                       struct span rest);
void functions_tally(struct function_records *records, struct draft *draft, uint64_t calls,
                     struct span name, uint64_t input_line);
void functions_lead(struct function_records *records, uint32_t index, uint32_t line,
                    uint32_t end_line);
void functions_alias(struct function_records *records, struct draft *draft, uint32_t index,
                     uint64_t calls, struct span name, uint64_t input_line);

/* Combines repeated records if they are most of very many, so that a vast section stays small. */
void functions_compact(struct function_records *records);
/* Moves the functions into `draft`, and reports the counts that belong to none. */
void functions_resolve(struct function_records *records, struct draft *draft, struct diag *diag,
                       const char *input);
void functions_free(struct function_records *records);
