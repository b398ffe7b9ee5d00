/* quoter.h - finds the text of a source by lines and columns, as its producer counts them. */
#pragma once

#include "covfold/model/coverage.h"
#include "covfold/project/sources.h"
#include "covfold/source/outline.h"

/* Set the first four members, and zero the rest. */
struct quoter {
    const struct sources *sources;
    const struct file *file;
    struct span source; /* empty if it cannot be read, or is not what was measured */
    bool is_converted;  /* from a character set of one byte each */

    struct outline outline;
    uint32_t mark_size; /* of a byte-order mark that the first line's columns count */
    position last;      /* that was looked up */
    const char *at_last;
};

/* The source's lines, which are found only once they are needed. */
const struct outline *quoter_outline(struct quoter *quoter);
/* Without the spaces around it; empty if it does not start within the source. An empty stretch,
 * as Clang has for a system header's macro, gives the word there. Quick for places that ascend. */
struct span quoter_text(struct quoter *quoter, struct stretch stretch);
void quoter_free(struct quoter *quoter);

/* The same part of the outline's code, in which comments and literals are blotted out. */
static inline struct span quoter_code(const struct quoter *quoter, struct span text)
{
    return (struct span){ quoter->outline.code.data + (text.data - quoter->source.data),
                          text.size };
}

/* The other way. */
static inline struct span quoter_original(const struct quoter *quoter, struct span code)
{
    return (struct span){ quoter->source.data + (code.data - quoter->outline.code.data),
                          code.size };
}
