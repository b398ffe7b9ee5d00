#include "covfold/source/packages.h"

#include "covfold/source/lexer.h"
#include "covfold/source/outline.h"
#include "words.h"

/* Gives the code a name or a symbol at a time. */
struct scanner {
    struct lexer lexer;
    struct token ahead;
    const char *at;
    struct span word; /* empty at the end */
};

/* A Scala package with a body. */
struct body {
    size_t outer; /* the size of the package's name around it */
    size_t depth; /* of braces around it */
    size_t column;
    bool has_braces;
};

static void advance(struct scanner *s)
{
    while (s->at < s->lexer.end && (s->at >= s->ahead.text.data || is_space(*s->at)))
        if (s->at < s->ahead.text.data) {
            s->at++;
        } else {
            s->at = span_end(s->ahead.text);
            s->ahead = lexer_next(&s->lexer);
        }
    const char *start = s->at, *end = s->ahead.text.data;
    bool is_quoted = *start == '`';

    s->at += s->at < end;
    while (s->at < end &&
           (is_quoted ? *s->at != '`' : is_name_char(*start) && is_name_char(*s->at)))
        s->at++;
    s->at += is_quoted && s->at < end;
    s->word = span_between(start, s->at);
}

static bool take(struct scanner *s, const char *word)
{
    bool is_next = span_equal(s->word, span_of(word));

    if (is_next)
        advance(s);
    return is_next;
}

static void take_name(struct scanner *s, struct buffer *package)
{
    do {
        struct span part = s->word;

        if (span_take_char(&part, '`'))
            part.size -= last_of(part) == '`';
        buffer_add(package, part);
        buffer_add_char(package, '/');
        advance(s);
    } while (take(s, "."));
}

static size_t indentation_of(const struct scanner *s)
{
    const char *at = s->word.data;

    while (at > s->lexer.start && is_any(at[-1], " \t"))
        at--;
    return (size_t)(s->word.data - at);
}

/* Clauses add up, a package may have a body, and a package object is a package of its own.
 * A package counts once something is defined in it. */
static void list_nested(struct scanner *s, struct buffer *package, struct strings *packages)
{
    VEC(struct body) open = { 0 };
    bool is_listed = true;

    for (size_t depth = 0; s->word.size > 0;) {
        struct body body = { .depth = depth, .column = indentation_of(s) };
        bool is_clause = span_equal(s->word, SPAN("package"));
        bool is_end = span_equal(s->word, SPAN("}"));
        bool defines =
            !is_listed && word_is_among(s->word, " class def enum given object trait val ");

        depth += span_equal(s->word, SPAN("{"));
        depth -= is_end && depth > 0;
        for (; open.count > 0; open.count--, is_listed = false) {
            const struct body *last = &open.items[open.count - 1];

            if (is_end ? depth > last->depth
                       : !is_clause || last->has_braces || body.column > last->column)
                break;
            package->size = last->outer;
        }
        advance(s);
        if (is_clause) {
            body.outer = package->size;
            defines = take(s, "object");
            take_name(s, package);
            body.has_braces = span_equal(s->word, SPAN("{"));
            if (defines || body.has_braces || take(s, ":"))
                VEC_PUSH(open, body);
            is_listed = false;
        }
        if (defines)
            strings_add_span(packages, buffer_span(package));
        is_listed |= defines;
    }
    free(open.items);
}

void source_list_packages(const struct language *language, struct span source,
                          struct strings *packages)
{
    struct scanner s = { lexer_start(language, source), .at = source.data };
    struct buffer package = { 0 };

    s.ahead = lexer_next(&s.lexer);
    advance(&s);
    if (language_has(language, LANGUAGE_NESTED_PACKAGES)) {
        list_nested(&s, &package, packages);
    } else {
        /* Annotations may come before it, and elsewhere Groovy may have a property of that name. */
        while (s.word.size > 0 && !span_equal(s.word, SPAN("package")) &&
               !span_equal(s.word, SPAN("import"))) {
            take(&s, ".");
            advance(&s);
        }
        if (take(&s, "package")) {
            take_name(&s, &package);
            strings_add_span(packages, buffer_span(&package));
        }
    }
    buffer_free(&package);
}

bool source_only_expects(const struct language *language, struct span source)
{
    struct outline outline = { 0 };
    bool expects = false, in_expected = false, has_code = false;

    if (span_find(source, SPAN("expect ")))
        outline_build(&outline, language, source);
    for (size_t i = 0; i < outline.lines.count && !has_code; i++) {
        struct span code = outline.lines.items[i].code, word = first_word(code);
        bool goes_on = span_find(code, SPAN("constructor(")) && !span_find(code, SPAN("class "));

        if (outline.lines.items[i].indentation > 0 || word.size == 0 || goes_on) {
            has_code = !in_expected && !span_starts_with(code, SPAN("@")) &&
                       (span_find(code, SPAN("=")) || span_find(code, SPAN("{")));
        } else {
            in_expected = span_find(code, SPAN("expect "));
            has_code = !in_expected && !span_find(code, SPAN("interface ")) &&
                       !word_is_among(word, " package import typealias ");
        }
        expects |= in_expected;
    }
    outline_free(&outline);
    return expects && !has_code;
}
