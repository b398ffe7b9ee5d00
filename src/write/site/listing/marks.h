/* marks.h - the parts of a source's lines that its page sets off. */
#pragma once

#include "../../shortfalls.h"
#include "syntax.h"

/* All zeros is none. */
struct marks {
    char *of_byte; /* of the source; NULL until there is any */
};

/* Marks the code that never ran, on the lines that did. */
void marks_add_missed(struct marks *marks, struct quoter *quoter);
/* Marks what a sentence is about, if that is still to be written. */
void marks_add_subject(struct marks *marks, const struct quoter *quoter,
                       const struct sentence *sentence);
/* As highlighter_add_line(), with <u class=m> around code that never ran and <u> around the rest.
 */
void marks_add_line(const struct marks *marks, const struct quoter *quoter,
                    struct highlighter *highlighter, struct buffer *out, struct span line);
void marks_free(struct marks *marks);
