#include "covfold/project/shown_lines.h"

static struct shown_line hashed(uint32_t number, struct span text)
{
    struct shown_line line = { .number = number };
    bool in_keyword = false;

    span_take_prefix(&text, BYTE_ORDER_MARK);
    for (const char *at = text.data; at < span_end(text); at++) {
        in_keyword |= at > text.data && at[-1] == '$' && *at >= 'A' && *at <= 'Z';
        if (*at != '\r')
            line.hashes[MATCH_EXACT] = line.hashes[MATCH_EXACT] * 31 + (unsigned char)*at;
        if (*at > ' ' && *at <= '~' && !in_keyword)
            line.hashes[MATCH_LOOSE] = line.hashes[MATCH_LOOSE] * 31 + (unsigned char)*at;
    }
    return line;
}

void shown_lines_add(struct shown_lines *lines, uint32_t number, struct span text)
{
    VEC_PUSH(*lines, hashed(number, text));
}

uint32_t shown_lines_first_misfit(struct shown_lines lines, struct span source, enum likeness match)
{
    char line_end = span_find(source, SPAN("\n")) ? '\n' : '\r';
    struct span line = SPAN("");
    uint32_t number = 0;

    for (size_t i = 0; i < lines.count; i++) {
        while (number < lines.items[i].number && span_take_field(&source, line_end, &line))
            number++;
        if (number != lines.items[i].number ||
            hashed(number, line).hashes[match] != lines.items[i].hashes[match])
            return lines.items[i].number;
    }
    return 0;
}

size_t shown_lines_with_text(struct shown_lines lines)
{
    size_t count = 0;

    for (size_t i = 0; i < lines.count; i++)
        count += lines.items[i].hashes[MATCH_LOOSE] != 0;
    return count;
}
