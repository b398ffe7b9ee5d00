#include "quoter.h"

/* Clang, Go and Istanbul count it among the columns. */
static bool counts_byte_order_mark(const struct quoter *quoter)
{
    const struct file *file = quoter->file;
    struct buffer bytes = { 0 };
    bool counts = !file->identity->is_rust && file->all->lines.count > 0 &&
                  file->all->lines.items->number <= 1 &&
                  !sources_read_to_publish(quoter->sources, file->identity, true, &bytes) &&
                  span_starts_with(buffer_span(&bytes), BYTE_ORDER_MARK);

    buffer_free(&bytes);
    return counts;
}

const struct outline *quoter_outline(struct quoter *quoter)
{
    if (quoter->outline.lines.count == 0 && quoter->source.size > 0) {
        outline_build(&quoter->outline, language_of(name_span(&quoter->file->path)),
                      quoter->source);
        if (counts_byte_order_mark(quoter))
            quoter->mark_size =
                quoter->file->traits & TRAIT_UTF16 ? 1 : (uint32_t)BYTE_ORDER_MARK.size;
    }
    return &quoter->outline;
}

static const char *character_start(const char *at, struct span line)
{
    while (at < span_end(line) && is_continuation_byte(*at))
        at++;
    return at;
}

/* A column past the end of its line is at that end. The source has the line. */
static const char *find(struct quoter *quoter, position place)
{
    struct span line = line_text(&quoter->outline, line_of(place));
    uint64_t wanted = column_of(place), column = 1 + (line_of(place) == 1 ? quoter->mark_size : 0);
    const char *at = line.data;

    if (!(quoter->file->traits & TRAIT_UTF16) && !quoter->is_converted)
        return character_start(at + MIN(wanted - MIN(wanted, column), line.size), line);
    if (wanted == LINE_END)
        return span_end(line);
    if (line_of(quoter->last) == line_of(place) && quoter->last <= place) {
        at = quoter->at_last;
        column = column_of(quoter->last);
    }
    for (; column < wanted && at < span_end(line); at = character_start(at + 1, line))
        column += (unsigned char)*at >= 0xF0 ? 2 : 1;
    quoter->last = position_of(line_of(place), column);
    quoter->at_last = at;
    return at;
}

struct span quoter_text(struct quoter *quoter, struct stretch stretch)
{
    const struct outline *outline = quoter_outline(quoter);

    if (!outline_has_line(outline, line_of(stretch.start)))
        return (struct span){ quoter->source.data, 0 };
    const char *start = find(quoter, stretch.start);
    const char *end = outline_has_line(outline, line_of(stretch.end)) ? find(quoter, stretch.end)
                                                                      : span_end(quoter->source);

    while (stretch.start == stretch.end && end < span_end(quoter->source) && is_word_char(*end))
        end++;
    return span_trim(span_between(start, MAX(start, end)));
}

void quoter_free(struct quoter *quoter)
{
    outline_free(&quoter->outline);
}
