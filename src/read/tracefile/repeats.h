/* repeats.h - adds up sections that differ only in their counts, as those of one build's shards do.
 *
 * A section that has come twice, or in the sample, is kept as text, with its counts blank. Later
 * ones are compared with that, and only the numbers that differ are read. In the end the text is
 * parsed once more, with the sums as its counts. It reports nothing: any other difference is left
 * to the parser. */
#pragma once

#include "chunker.h"
#include "covfold/project/project.h"
#include "pattern.h"

/* What is known of a section at its SF record. */
struct section_head {
    struct span path, test;
    const char *input;
};

/* Shared by the threads. */
struct repeats;

/* What one thread compares with. All zeros is ready for use; free(differences.items) ends it. */
struct comparer {
    VEC(struct difference) differences;
    struct sum *last; /* that it has expected */
    const char *input;
    const void *place; /* of that input; see project_place_of() */
};

/* Returns NULL if every section must be parsed, which $COVFOLD_PARSE_ALL also asks for. */
struct repeats *repeats_new(struct project *project, struct coverage *coverage,
                            const struct scanner *scanner);
/* Accepts NULL. */
void repeats_free(struct repeats *repeats);

/* The sections of this input, by the address of its name, are kept when they first come. */
void repeats_take_as_sample(struct repeats *repeats, const char *input);

/* A section that is being compared with the one that it may repeat. */
struct repeat {
    const struct scanner *scanner;
    struct sum *sum; /* NULL if there is no such section */
    const struct pattern *pattern;
    const struct difference *differences;
    struct match match;
};

struct repeat repeats_expect(struct repeats *repeats, const struct section_head *head,
                             struct comparer *comparer);
/* Takes what follows of it from `rest`, which has whole lines and is padded; the first is the SF
 * record. Returns false if it is no repeat. */
bool repeat_compare(struct repeat *repeat, struct span *rest);

static inline bool repeat_is_whole(const struct repeat *repeat)
{
    return repeat->match.place == repeat->pattern->text.size;
}

/* Adds a whole one up, and returns its number of lines. */
size_t repeat_add(const struct repeat *repeat, const char *input);

/* Tells of a section that has been parsed without a message. */
void repeats_offer(struct repeats *repeats, struct span section, size_t lines,
                   const struct section_head *head);

/* Once all is read, each of so many sums is taken, on any thread. */
size_t repeats_count(const struct repeats *repeats);
/* Makes `chunk` the section with its sums. Returns false if nothing was added to it. */
bool repeats_take(struct repeats *repeats, size_t index, struct chunk *chunk);
