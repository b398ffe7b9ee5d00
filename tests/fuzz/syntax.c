/* Syntax colour, which must add whole tags to a line and change nothing else. */
#include "../../src/write/site/listing/syntax.h"

#include "../../src/write/site/listing/languages.h"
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
    char *path = xformat("a.%.*s", (int)strcspn(language->extensions, " "), language->extensions);
    struct lexer lexer = lexer_for(syntax, span_of(path));
    struct buffer coloured = { 0 };

    for (struct span line; span_take_line(&text, &line); coloured.size = 0) {
        lexer_add_line(&lexer, &coloured, line);
        assert_only_tags_added(buffer_span(&coloured), line);
    }
    buffer_free(&coloured);
    free(path);
}

static void fuzz(struct span input, const struct runtime *rt)
{
    static const struct syntax *syntax;
    struct buffer escaped = { 0 };

    (void)rt;
    if (!syntax)
        syntax = syntax_new();
    html_add_source(&escaped, input);
    for (const struct language *language = languages; language->extensions; language++)
        colour(syntax, language, padded_span(&escaped));
    buffer_free(&escaped);
}
