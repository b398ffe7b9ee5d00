#include "marks.h"

enum mark { PLAIN, UNDERLINED, MISSED };
enum { LONGEST_SUBJECT = 1000 };

static void paint(struct marks *marks, const struct quoter *quoter, struct span text,
                  enum mark mark)
{
    if (text.size > 0 && !marks->of_byte)
        marks->of_byte = xcalloc(quoter->source.size, 1);
    for (size_t i = 0, at = (size_t)(text.data - quoter->source.data); i < text.size; i++, at++)
        marks->of_byte[at] = (char)MAX(marks->of_byte[at], (char)mark);
}

static bool has_word(struct span code)
{
    for (size_t i = 0; i < code.size; i++)
        if (is_word_char(code.data[i]) || code.data[i] == '"')
            return true;
    return false;
}

/* Whether the line ran, or goes on with a statement that did. */
static bool has_run(const struct section *section, uint32_t line)
{
    size_t at = section_seek_line(section, line);
    bool has_own = at < section->lines.count && section->lines.items[at].number == line;

    return (has_own || at > 0) && section->lines.items[at - !has_own].count > 0;
}

/* `piece` is a part of `region` that no other lies in. The braces of a missed block tell nothing
 * that its lines do not. */
static void paint_piece(struct marks *marks, struct quoter *quoter, const struct region *region,
                        struct stretch piece)
{
    bool is_short = line_of(region->text.start) == line_of(region->text.end);

    if (region->count > 0 || piece.start >= piece.end)
        return;
    for (uint64_t line = line_of(piece.start);
         line <= line_of(piece.end) && outline_has_line(quoter_outline(quoter), line); line++) {
        if (!has_run(quoter->file->all, (uint32_t)line))
            continue;
        struct stretch part = { MAX(piece.start, position_of(line, 1)),
                                MIN(piece.end, position_of(line, LINE_END)) };
        struct span code = span_trim(quoter_code(quoter, quoter_text(quoter, part)));

        if (part.start < part.end && (is_short || has_word(code)))
            paint(marks, quoter, quoter_original(quoter, code), MISSED);
    }
}

/* Text has the count of the innermost region around it. */
void marks_add_missed(struct marks *marks, struct quoter *quoter)
{
    const struct section *section = quoter->file->all;
    VEC(const struct region *) open = { 0 };
    position done = 0;

    for (size_t i = 0; quoter->source.size > 0 && i <= section->regions.count; i++) {
        position next =
            i < section->regions.count ? section->regions.items[i].text.start : UINT64_MAX;

        for (; open.count > 0; open.count--) {
            const struct region *inner = open.items[open.count - 1];
            position end = MIN(inner->text.end, next);

            paint_piece(marks, quoter, inner, (struct stretch){ done, end });
            done = MAX(done, end);
            if (inner->text.end > next)
                break;
        }
        done = next;
        if (i < section->regions.count)
            VEC_PUSH(open, &section->regions.items[i]);
    }
    free(open.items);
}

void marks_add_subject(struct marks *marks, const struct quoter *quoter,
                       const struct sentence *sentence)
{
    if (sentence->subject.size > 0 && sentence->subject.size <= LONGEST_SUBJECT)
        paint(marks, quoter, sentence->subject, sentence->is_unrun ? MISSED : UNDERLINED);
}

void marks_add_line(const struct marks *marks, const struct quoter *quoter,
                    struct highlighter *highlighter, struct buffer *out, struct span line)
{
    const char *of_byte = marks->of_byte + (line.data - quoter->source.data);
    size_t indentation = MIN(strspn(line.data, " \t"), line.size);

    highlighter_add_line(highlighter, out, (struct span){ line.data, indentation });
    for (size_t start = indentation, end = start; start < line.size; start = end) {
        while (end < line.size && of_byte[end] == of_byte[start])
            end++;
        if (of_byte[start] != PLAIN)
            buffer_add(out, of_byte[start] == MISSED ? SPAN("<u class=m>") : SPAN("<u>"));
        highlighter_add_line(highlighter, out, (struct span){ line.data + start, end - start });
        if (of_byte[start] != PLAIN)
            buffer_add(out, SPAN("</u>"));
    }
}

void marks_free(struct marks *marks)
{
    free(marks->of_byte);
}
