/* sieve.h - one file on its way through the filters.
 * Each filter removes records from `kept`; what is gone from there then goes from every test. */
#pragma once

#include "covfold/transform/filters.h"
#include "patterns.h"
#include "prune.h"
#include "source_text.h"

struct sieve {
    struct diag *diag;
    const struct filter_options *options;
    struct file *file;
    struct section kept;            /* at first a copy of file->all */
    const struct source_text *text; /* NULL if it was not needed, or cannot be read */
    const struct source_text *code; /* see c_code.h; NULL too if the file is not C or C++ */
    bool derive_end_lines;
};

static inline uint64_t number_or(struct optional_number number, uint64_t otherwise)
{
    return number.is_set ? number.value : otherwise;
}

/* sieve_branches.c */
void sieve_exceptions(struct sieve *sieve, const struct line_set *only_on /* or NULL */);
void sieve_orphans(struct sieve *sieve);
void sieve_unconditional_branches(struct sieve *sieve); /* needs `code` */
void sieve_repeated_conditions(struct sieve *sieve);

/* sieve_functions.c */
void sieve_erased_functions(struct sieve *sieve, const struct patterns *names);
void sieve_trivial_functions(struct sieve *sieve); /* needs `code` */

/* sieve_gcovr.c */
void sieve_gcovr_marked(struct sieve *sieve, struct span source);

/* sieve_lines.c. All but the first need `text`. */
void sieve_marked(struct sieve *sieve, const struct line_set marked[MARKERS]);
void sieve_omitted_lines(struct sieve *sieve, const struct patterns *patterns);
/* Warns of such records if it is not asked to drop them. */
void sieve_beyond_end(struct sieve *sieve);
/* The blank, brace, directive and initializer filters, as far as they are on. */
void sieve_noncode_lines(struct sieve *sieve);
