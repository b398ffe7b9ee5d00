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
/* Underlines what a sentence is about, if that is still to be written. */
void marks_underline(struct marks *marks, const struct quoter *quoter, struct span subject);
/* As highlighter_add_line(), with <u class=m> for the first and <u> for the second. */
void marks_add_line(const struct marks *marks, const struct quoter *quoter,
                    struct highlighter *highlighter, struct buffer *out, struct span line);
void marks_free(struct marks *marks);
