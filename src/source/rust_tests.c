#include "covfold/source/rust_tests.h"

struct inline_module {
    struct span name;
    size_t depth;
};

/* A walk through the code of an outline, which has no comments or literals. */
struct walk {
    struct span rest;
    const struct outline *outline;
    uint32_t line;                     /* of the last place that line_at() was asked about */
    size_t depth;                      /* of braces */
    VEC(struct inline_module) modules; /* that are open */
    struct span path;                  /* that an attribute of the next item gives */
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
    for (attribute = span_trim(attribute); span_take_prefix(&attribute, SPAN("::"));)
        name = take_token(&attribute);
    return span_is_one_of(name, names, COUNT_OF(names));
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

    return span_is_one_of(word, words, COUNT_OF(words));
}

/* The file of #[path = "FILE"], whose text the outline's code has not; or else `otherwise`. */
static struct span path_in(const struct walk *walk, struct span attribute, struct span otherwise)
{
    if (!take_if(&attribute, "path") || !take_if(&attribute, "="))
        return otherwise;
    const char *source = walk->outline->lines.items->text.data,
               *start = span_find(attribute, SPAN("\""));
    const char *end = span_find_last(attribute, SPAN("\""));

    return start < end ? (struct span){ source + (start + 1 - walk->outline->code.data),
                                        (size_t)(end - start - 1) }
                       : otherwise;
}

static void add_module(const struct walk *walk, struct span name, struct rust_tests *tests)
{
    enum { DEEPEST = 16 };
    struct buffer path = { 0 };

    if (walk->path.size > 0 && walk->modules.count == 0) {
        strings_add_span(&tests->files, walk->path);
        return;
    }
    for (size_t i = 0; i < MIN(walk->modules.count, DEEPEST); i++)
        buffer_format(&path, "%.*s/", SPAN_ARG(walk->modules.items[i].name));
    buffer_add(&path, walk->path.size > 0 ? walk->path : name);
    path.size -= span_ends_with(buffer_span(&path), SPAN(".rs")) ? strlen(".rs") : 0;
    VEC_PUSH(tests->modules, buffer_string(&path));
}

/* After the braces of a pattern or a condition, there is more. */
static bool take_continuation(struct span *rest)
{
    struct span after = *rest;

    return take_if(rest, "else") || take_if(rest, "|") ||
           (take_if(&after, "=") && take_if(&after, ">"));
}

/* Takes the item, statement, field or arm that an attribute is on, but no bracket around it. */
static void take_marked(struct walk *walk, struct rust_tests *tests)
{
    struct span *rest = &walk->rest, attribute, after;

    while (take_if(rest, "#") && take_attribute(rest, &attribute))
        walk->path = path_in(walk, attribute, walk->path);
    if (take_if(rest, "pub") && take_if(rest, "("))
        take_until(rest, "");
    after = *rest;
    struct span word = take_token(&after), name = take_token(&after);
    const char *start = rest->data, *ends = span_equal(word, SPAN("let")) ? ";"
                                            : is_item(word)               ? ";{"
                                                                          : ";{,";
    char end;

    if (span_equal(word, SPAN("mod")) && take_if(&after, ";"))
        add_module(walk, name, tests);
    while ((end = take_until(rest, ends)) == '{') {
        take_until(rest, "");
        if (!take_continuation(rest))
            return;
    }
    if (end && end != ';' && end != ',')
        *rest =
            span_between(span_end(span_trim(span_between(start, rest->data - 1))), span_end(*rest));
}

static void close_brace(struct walk *walk)
{
    walk->depth -= walk->depth > 0;
    if (walk->modules.count > 0 &&
        walk->modules.items[walk->modules.count - 1].depth == walk->depth)
        walk->modules.count--;
}

static void pass_token(struct walk *walk, struct span token)
{
    struct span after = walk->rest,
                name = span_equal(token, SPAN("mod")) ? take_token(&after) : SPAN("");

    if (name.size > 0 && take_if(&after, "{"))
        VEC_PUSH(walk->modules, (struct inline_module){ name, walk->depth });
    walk->depth += *token.data == '{';
    if (*token.data == '}')
        close_brace(walk);
    walk->path = SPAN("");
}

void rust_tests_find(const struct outline *outline, struct rust_tests *tests)
{
    struct walk walk = { buffer_span(&outline->code), .outline = outline };
    struct span attribute;

    for (struct span token; (token = take_token(&walk.rest)).size > 0;) {
        bool is_inner = *token.data == '#' && take_if(&walk.rest, "!");

        if (*token.data != '#' || !take_attribute(&walk.rest, &attribute)) {
            pass_token(&walk, token);
            continue;
        }
        walk.path = path_in(&walk, attribute, walk.path);
        if (!marks_test(attribute))
            continue;
        uint32_t first = line_at(&walk, token.data);

        if (is_inner && walk.depth == 0) {
            tests->is_all_tests = true;
            break;
        }
        if (!is_inner)
            take_marked(&walk, tests);
        else if (take_until(&walk.rest, ""))
            close_brace(&walk);
        walk.path = SPAN("");
        line_set_add(&tests->lines, first, line_at(&walk, walk.rest.data - 1));
    }
    free(walk.modules.items);
}

void rust_tests_free(struct rust_tests *tests)
{
    line_set_free(&tests->lines);
    strings_free(&tests->modules);
    strings_free(&tests->files);
}
