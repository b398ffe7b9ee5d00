/* source_text.h - a source file, line by line. All zeros is an empty one. */
#pragma once

#include "covfold/base/buffer.h"
#include "covfold/base/memory.h"

struct source_text {
    struct buffer bytes;
    VEC(struct span) lines; /* without their ends; filled by source_text_split() */
};

/* Call it after any change to `bytes`. */
void source_text_split(struct source_text *text);
void source_text_free(struct source_text *text);

/* Lines count from 1. */
static inline bool source_has_line(const struct source_text *text, uint64_t number)
{
    return number >= 1 && number <= text->lines.count;
}

/* Empty for a line that is not there. */
static inline struct span source_line(const struct source_text *text, uint64_t number)
{
    return source_has_line(text, number) ? text->lines.items[number - 1] : SPAN("");
}
