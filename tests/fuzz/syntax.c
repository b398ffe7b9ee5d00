/* Syntax colour, which must add whole tags to a line and change nothing else. */
#include "../../src/write/site/listing/syntax.h"

#include "../../src/write/site/markup/blocks.h"
#include "../../src/write/site/markup/html.h"
#include "fuzz.h"

static bool take_tag(struct span *rest, struct span opening, char *tag)
{
    struct span after = *rest;

    if (!span_take_prefix(&after, opening) || after.size < 2 || after.data[1] != '>')
        return false;
    *tag = after.data[0];
    *rest = span_after(after, 2);
    return true;
}

static void assert_only_tags_added(struct span coloured, struct span plain)
{
    char open = 0, tag;

    while (coloured.size > 0) {
        if (take_tag(&coloured, SPAN("<"), &tag)) {
            assert(!open && strchr("biq", tag));
            open = tag;
        } else if (take_tag(&coloured, SPAN("</"), &tag)) {
            assert(open == tag);
            open = 0;
        } else {
            /* No tag may cut a character or a reference to one in two. */
            struct span unit = { plain.data, 1 };

            assert(plain.size > 0);
            while (unit.size < plain.size &&
                   (*unit.data == '&' ? unit.data[unit.size - 1] != ';'
                                      : (unit.data[unit.size] & 0xC0) == 0x80))
                unit.size++;
            assert(span_take_prefix(&coloured, unit));
            plain = span_after(plain, unit.size);
        }
    }
    assert(!open && plain.size == 0);
}

static void colour(const struct syntax *syntax, const struct language *language, struct span text)
{
    const char *extension = language->extensions + 1;
    char *path = xformat("a.%.*s", (int)strcspn(extension, " "), extension);
    struct decision_scan seen;
    struct highlighter highlighter = highlighter_start(syntax, span_of(path), text, &seen);
    struct decision_scan found = seen;
    struct buffer coloured = { 0 }, plain = { 0 };

    for (struct span line; span_take_line(&text, &line); coloured.size = plain.size = 0) {
        seen.line++;
        highlighter_add_line(&highlighter, &coloured, line);
        html_add_source(&plain, line);
        assert_only_tags_added(buffer_span(&coloured), buffer_span(&plain));
    }
    decision_scan_all(&found);
    assert(found.word_count == 0 || found.lines.count == seen.lines.count);
    for (size_t i = 0; i < found.lines.count; i++)
        assert(found.lines.items[i] == seen.lines.items[i]);
    free(found.lines.items);
    free(seen.lines.items);
    buffer_free(&coloured);
    buffer_free(&plain);
    free(path);
}

static void fuzz(struct span input, const struct runtime *rt)
{
    static const struct syntax *syntax;
    struct buffer source = { 0 };

    (void)rt;
    if (!syntax)
        syntax = syntax_new();
    buffer_add(&source, input);
    for (const struct language *language = languages; language->extensions; language++)
        colour(syntax, language, padded_span(&source));
    buffer_free(&source);
}
