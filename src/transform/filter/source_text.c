#include "source_text.h"

void source_text_split(struct source_text *text)
{
    struct span rest = buffer_span(&text->bytes), line;

    text->lines.count = 0;
    while (span_take_line(&rest, &line))
        VEC_PUSH(text->lines, line);
}

void source_text_free(struct source_text *text)
{
    buffer_free(&text->bytes);
    free(text->lines.items);
}
