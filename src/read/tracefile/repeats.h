/* repeats.h - adds up sections that differ only in their counts, as those of one build's shards do.
 *
 * A section that has come twice is kept as text, with its counts blank. Later ones are compared
 * with that, and only the numbers that differ are read. In the end the text is parsed once more,
 * with the sums as its counts. It reports nothing: any other difference is left to the parser. */
#pragma once

#include "chunker.h"
#include "covfold/project/project.h"

/* What is known of a section at its SF record. */
struct section_head {
    struct span path, test;
    const char *input;
};

/* Shared by the threads. */
struct repeats;

/* A thread's scratch space. All zeros is ready for use; free(items) ends it. */
typedef VEC(struct difference) differences;

/* Returns NULL if every section must be parsed, which $COVFOLD_PARSE_ALL also asks for. */
struct repeats *repeats_new(struct project *project, struct coverage *coverage,
                            const struct scanner *scanner);
/* Accepts NULL. */
void repeats_free(struct repeats *repeats);

/* `rest` is the rest of a chunk, from the SF record of `head`. If that section is a repeat, this
 * takes it and returns its number of lines, and else 0. */
size_t repeats_add(struct repeats *repeats, struct span *rest, const struct section_head *head,
                   differences *scratch);
/* Tells of a section that has been parsed without a message. */
void repeats_offer(struct repeats *repeats, struct span section, size_t lines,
                   const struct section_head *head);

/* Once all is read, each of so many sums is taken, on any thread. */
size_t repeats_count(const struct repeats *repeats);
/* Makes `chunk` the section with its sums. Returns false if nothing was added to it. */
bool repeats_take(struct repeats *repeats, size_t index, struct chunk *chunk);
