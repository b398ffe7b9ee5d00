#include "covfold/project/shown_lines.h"

static uint32_t hash_of(struct span text)
{
    uint32_t hash = 0;

    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] > ' ' && text.data[i] <= '~')
            hash = hash * 31 + (uint32_t)text.data[i];
    return hash;
}

void shown_lines_add(struct shown_lines *lines, uint32_t number, struct span text)
{
    VEC_PUSH(*lines, (struct shown_line){ number, hash_of(text) });
}

uint32_t shown_lines_first_misfit(struct shown_lines lines, struct span source)
{
    char line_end = span_find(source, SPAN("\n")) ? '\n' : '\r';
    struct span line = SPAN("");
    uint32_t number = 0;

    for (size_t i = 0; i < lines.count; i++) {
        while (number < lines.items[i].number && span_take_field(&source, line_end, &line))
            number++;
        if (number != lines.items[i].number || hash_of(line) != lines.items[i].hash)
            return lines.items[i].number;
    }
    return 0;
}

size_t shown_lines_with_text(struct shown_lines lines)
{
    size_t count = 0;

    for (size_t i = 0; i < lines.count; i++)
        count += lines.items[i].hash != 0;
    return count;
}
