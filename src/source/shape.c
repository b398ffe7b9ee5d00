#include "shape.h"

#include "words.h"

static const char *skip_spaces(const char *at)
{
    while (is_space(*at))
        at++;
    return at;
}

static struct span word_at(const char *at)
{
    const char *end = at;

    while (is_word_char(*end))
        end++;
    return span_between(at, end);
}

/* Of a '<' or '>' among template arguments. */
static bool is_operator(const char *at)
{
    return at[1] == '=' || at[-1] == '-' ||
           (*at == '<' && (at[-1] == '<' || at[1] == '<' || (at[-1] == ' ' && at[1] == ' ')));
}

/* Returns what follows the closer of the bracket at `at`, or the end. '<' may be one. */
static const char *skip_brackets(const char *at)
{
    bool is_angle = *at == '<';
    size_t depth = 0, angles = 0;

    do {
        if (is_any(*at, "([{"))
            depth++;
        else if (is_any(*at, ")]}") && depth > 0)
            depth--;
        else if (is_angle && depth == 0 && is_any(*at, "<>") && (angles == 0 || !is_operator(at)))
            angles = *at == '<' ? angles + 1 : angles - 1;
    } while (*++at && depth + angles > 0);
    return at;
}

/* A '[' that is neither an index nor an attribute. */
static bool has_lambda(struct span code)
{
    for (const char *at = code.data; (at = strchr(at, '[')); at++) {
        struct span before = span_trim(span_between(code.data, at));

        if (at[1] != '[' &&
            (is_any(last_of(before), "=(,{?:") || span_equal(last_word(before), SPAN("return")) ||
             (before.size == 0 && !is_word_char(*skip_spaces(skip_brackets(at))))))
            return true;
    }
    return false;
}

struct scan {
    struct shape shape;
    unsigned names_before_type; /* once a word such as "struct" has come */
    bool has_type_word, has_colon;
    bool joins; /* the next word goes on with a name */
};

static const char *take_word(struct scan *scan, struct span word)
{
    struct shape *shape = &scan->shape;
    const char *next = skip_spaces(span_end(word));

    if (word_is_among(word,
                      " template alignas decltype requires noexcept __attribute__ __declspec pub "))
        return is_any(*next, "<(") ? skip_brackets(next) : next;
    if (word_is_among(word, " export default ") && *next != ':')
        return next;
    if (span_equal(word, SPAN("operator")))
        next += strspn(next, "+-*/%^&|~!=<>,[] ");
    shape->is_constexpr |= word_is_among(word, " constexpr consteval ") ||
                           span_find(word, SPAN("CONSTEXPR")) || span_find(word, SPAN("CONSTEVAL"));
    shape->is_static |= span_equal(word, SPAN("static"));
    shape->is_namespace |= word_is_among(word, " namespace extern mod ");
    shape->keyword = shape->names == 0 ? word : shape->keyword;
    shape->names += !scan->joins;
    scan->joins = false;
    if (!shape->has_call && word_is_among(word, " class struct union enum namespace interface ")) {
        scan->has_type_word = true;
        scan->names_before_type = shape->names;
    }
    return *next == '<' && !is_any(next[1], "<=") ? skip_brackets(next) : next;
}

/* In `struct list *make(void)` the parentheses are a function's, and in `class API(x) A : B(c)`
 * they are not. */
static const char *take_parentheses(struct scan *scan, const char *at)
{
    scan->shape.has_call |= !scan->has_type_word ||
                            (scan->shape.names > scan->names_before_type + 1 && !scan->has_colon);
    return skip_brackets(at);
}

static const char *take_braces(struct scan *scan, const char *at)
{
    struct shape *shape = &scan->shape;
    bool is_empty = *skip_spaces(at + 1) == '}';

    shape->is_type = scan->has_type_word && !shape->has_call && !shape->has_value;
    if (shape->is_type && !span_equal(shape->keyword, SPAN("enum"))) {
        /* What follows on the line is a member. */
        *scan = (struct scan){ .shape = { .keyword = shape->keyword,
                                          .is_type = true,
                                          .is_namespace = shape->is_namespace } };
        return at + 1;
    }
    shape->has_braces |= !is_empty || (shape->has_call && scan->has_colon);
    return skip_brackets(at);
}

static const char *take_symbol(struct scan *scan, const char *at)
{
    struct span two = { at, 2 };

    if (span_equal(two, SPAN("::")) || span_equal(two, SPAN("->")) || *at == '.') {
        scan->joins = scan->shape.names > 0 && !scan->shape.has_call;
        return at + 1 + (*at != '.');
    }
    scan->has_colon |= *at == ':';
    if (*at == '=')
        scan->shape.has_value |= !scan->shape.has_call ||
                                 !word_is_among(word_at(skip_spaces(at + 1)), " 0 default delete ");
    else if (is_any(*at, "+-/%^<>"))
        scan->shape.has_value |= !scan->shape.has_call;
    return at + 1;
}

struct shape shape_of(struct span code)
{
    struct scan scan = { .shape.keyword = SPAN("") };

    for (const char *at = code.data; *at;) {
        if (is_word_char(*at))
            at = take_word(&scan, word_at(at));
        else if (*at == '(')
            at = take_parentheses(&scan, at);
        else if (*at == '{')
            at = take_braces(&scan, at);
        else
            at = *at == '[' ? skip_brackets(at) : take_symbol(&scan, at);
    }
    scan.shape.has_lambda = has_lambda(code);
    return scan.shape;
}
