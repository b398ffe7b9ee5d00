/* chunker.h - cuts a tracefile at the ends of sections, into chunks that threads parse apart. */
#pragma once

#include "covfold/base/stream.h"
#include "scanner.h"

/* All zeros is ready for use. Reuse one, to reuse its memory. */
struct chunk {
    struct span text;    /* lines that each end with LF, and no CR */
    struct span stub;    /* in the last chunk, what follows the last LF */
    const char *input;   /* its name in messages */
    uint64_t first_line; /* from 1 */
    struct buffer test;  /* the test name in force at its start */
    bool may_hold_nul;
    bool continues; /* a section may be open at its end */
    bool is_last;
    const char *failure; /* in the last chunk, why the input ended early */

    struct buffer memory;
};

/* One thread at a time. Set the first two fields, and leave the rest zero. */
struct chunker {
    const struct scanner *scanner;
    bool tracks_tests;

    struct stream *stream; /* NULL when there is nothing to give */
    const char *input;
    bool after_cr, seen_nul, continues;
    uint64_t next_line;
    uint64_t lines; /* in the memory of the chunk that is being filled */
    struct buffer carried, test;
};

struct skimmer;

/* Takes over `stream`, and borrows its name. */
void chunker_start(struct chunker *chunker, struct stream *stream, const char *input);
/* Returns false after the last chunk. `skimmer`, unless NULL, takes what it can first. */
bool chunker_next(struct chunker *chunker, struct chunk *chunk, struct skimmer *skimmer);
void chunker_free(struct chunker *chunker);

/* Empties a chunk, which is then the start of `input`, under the test name. */
void chunk_start(struct chunk *chunk, const char *input, struct span test);
/* Makes room for a long section at once. Growing by steps would leave as much again behind. */
void chunk_reserve(struct chunk *chunk);
/* Makes all of its `memory` its `text`, with the padding that scanners need. */
void chunk_pad(struct chunk *chunk);
void chunk_free(struct chunk *chunk);

#define END_OF_RECORD SPAN("end_of_record")

/* Passes the spaces and byte-order marks before a record, which `cat` can leave anywhere. */
static inline struct span skip_to_record(struct span line)
{
    do
        line = span_trim(line);
    while (span_take_prefix(&line, BYTE_ORDER_MARK));
    return line;
}
