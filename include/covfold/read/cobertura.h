/* cobertura.h - reads Cobertura XML as a stream. */
#pragma once

#include "covfold/base/stream.h"
#include "covfold/model/coverage.h"

/* Adds the report in `stream`, called `name` in messages, and reports whatever is wrong with it,
 * a failure of the stream included. Called from any thread. */
void cobertura_read(struct diag *diag, struct stream *stream, const char *name,
                    struct coverage *coverage);
/* The same for a document in memory. */
void cobertura_parse(struct diag *diag, struct span document, const char *name,
                     struct coverage *coverage);
