#include "covfold/source/rust_tests.h"

/* A walk through the code of an outline, which has no comments or literals. */
struct walk {
    struct span rest;
    const struct outline *outline;
    uint32_t line; /* of the last place that line_at() was asked about */
};

static uint32_t line_at(struct walk *walk, const char *at)
{
    while (walk->line < walk->outline->lines.count &&
           walk->outline->lines.items[walk->line].code.data <= at)
        walk->line++;
    return walk->line;
}

/* A word, or one byte of anything else. Empty at the end. */
static struct span take_token(struct span *rest)
{
    while (rest->size > 0 && is_space(*rest->data))
        *rest = span_after(*rest, 1);
    struct span token = { rest->data, rest->size > 0 };

    while (token.size < rest->size && is_word_char(*token.data) &&
           is_word_char(token.data[token.size]))
        token.size++;
    *rest = span_after(*rest, token.size);
    return token;
}

static bool take_if(struct span *rest, const char *wanted)
{
    struct span after = *rest;
    bool is_next = span_equal(take_token(&after), span_of(wanted));

    *rest = is_next ? after : *rest;
    return is_next;
}

/* Takes all up to the first of `ends` outside brackets, or up to a bracket that closes an outer
 * one. Returns that byte, which is taken too, or 0 at the end of the text. */
static char take_until(struct span *rest, const char *ends)
{
    for (size_t depth = 0; rest->size > 0;) {
        char c = *rest->data;
        bool closes = c == ')' || c == ']' || c == '}';

        *rest = span_after(*rest, 1);
        if (depth == 0 && (closes || (c && strchr(ends, c))))
            return c;
        depth += (size_t)(c == '(' || c == '[' || c == '{') - closes;
    }
    return 0;
}

/* Whether a predicate of cfg() holds only in a test build. */
static bool needs_test(struct span predicate, unsigned depth)
{
    enum { DEEPEST = 16 };
    struct span name = take_token(&predicate);
    bool is_all = span_equal(name, SPAN("all")), any_needs = false, all_need = true;

    if (!take_if(&predicate, "("))
        return span_equal(name, SPAN("test"));
    for (char end = ','; end == ',' && depth < DEEPEST && !take_if(&predicate, ")");) {
        struct span operand = predicate;

        end = take_until(&predicate, ",");
        bool needs = needs_test(span_between(operand.data, predicate.data), depth + 1);

        any_needs |= needs;
        all_need &= needs;
    }
    return any_needs && (is_all || (all_need && span_equal(name, SPAN("any"))));
}

/* Also such as #[tokio::test]. */
static bool marks_test(struct span attribute)
{
    static const char *const names[] = { "test", "bench", "rstest", "test_case",
                                         "wasm_bindgen_test" };
    struct span name = take_token(&attribute);

    if (span_equal(name, SPAN("cfg")))
        return take_if(&attribute, "(") && needs_test(attribute, 0);
    while (take_if(&attribute, ":") && take_if(&attribute, ":"))
        name = take_token(&attribute);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (span_equal(name, span_of(names[i])))
            return true;
    return false;
}

static bool take_attribute(struct span *rest, struct span *attribute)
{
    if (!take_if(rest, "["))
        return false;
    *attribute = *rest;
    take_until(rest, "");
    *attribute = span_between(attribute->data, rest->data);
    return true;
}

/* Where a comma may part generic parameters, and does not end the item as it does a field. */
static bool is_item(struct span word)
{
    static const char *const words[] = { "async", "const",  "enum",   "extern", "fn",   "impl",
                                         "let",   "static", "struct", "trait",  "type", "unsafe" };

    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (span_equal(word, span_of(words[i])))
            return true;
    return false;
}

/* Takes the item, statement, field or arm that an attribute is on, but no bracket around it. */
static void take_marked(struct span *rest, struct rust_tests *tests)
{
    struct span attribute, after;

    while (take_if(rest, "#") && take_attribute(rest, &attribute))
        continue;
    if (take_if(rest, "pub") && take_if(rest, "("))
        take_until(rest, "");
    after = *rest;
    struct span word = take_token(&after), name = take_token(&after);

    if (span_equal(word, SPAN("mod")) && take_if(&after, ";"))
        strings_add_span(&tests->modules, name);
    const char *start = rest->data;
    char end = take_until(rest, span_equal(word, SPAN("let")) ? ";" : is_item(word) ? ";{" : ";{,");

    if (end == '{') {
        do
            take_until(rest, "");
        while (take_if(rest, "else") && take_until(rest, "{") == '{');
    } else if (end && end != ';' && end != ',') {
        *rest =
            span_between(span_end(span_trim(span_between(start, rest->data - 1))), span_end(*rest));
    }
}

void rust_tests_find(const struct outline *outline, struct rust_tests *tests)
{
    struct walk walk = { buffer_span(&outline->code), outline, 0 };
    size_t depth = 0;
    struct span attribute;

    for (struct span token; (token = take_token(&walk.rest)).size > 0;) {
        depth += *token.data == '{';
        depth -= *token.data == '}' && depth > 0;
        if (*token.data != '#')
            continue;
        bool is_inner = take_if(&walk.rest, "!");

        if (!take_attribute(&walk.rest, &attribute) || !marks_test(attribute))
            continue;
        uint32_t first = line_at(&walk, token.data);

        if (is_inner && depth == 0) {
            tests->is_all_tests = true;
            break;
        }
        if (is_inner)
            depth -= take_until(&walk.rest, "") != 0;
        else
            take_marked(&walk.rest, tests);
        line_set_add(&tests->lines, first, line_at(&walk, walk.rest.data - 1));
    }
}

void rust_tests_free(struct rust_tests *tests)
{
    line_set_free(&tests->lines);
    strings_free(&tests->modules);
}
