/* parser.h - reads the records of a tracefile into the model. One parser a thread. */
#pragma once

#include "repeats.h"

struct parser;

/* `repeats` may be NULL. */
struct parser *parser_new(struct diag *diag, struct project *project, struct coverage *coverage,
                          const struct scanner *scanner, struct repeats *repeats);
void parser_free(struct parser *parser);

/* After a chunk that `continues`, the next must be the one that follows it in the input.
 * Returns whether a section began in the chunk. */
bool parser_read(struct parser *parser, const struct chunk *chunk);
