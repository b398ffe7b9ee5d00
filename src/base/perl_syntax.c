#include "perl_syntax.h"

#include "covfold/base/memory.h"

static const char no_variables[] =
    "Perl variables are not expanded; let the shell fill in the value";

/* NUL past the end. */
static char char_at(struct span text, size_t at)
{
    return (char)(at < text.size ? text.data[at] : '\0');
}

static bool is_among(char c, const char *characters)
{
    return c != '\0' && strchr(characters, c);
}

static bool is_letter(char c)
{
    return is_word_char(c) && !is_digit(c);
}

static void move_bytes(struct buffer *out, struct span *rest, size_t count)
{
    count = MIN(count, rest->size);
    buffer_add(out, (struct span){ rest->data, count });
    *rest = span_after(*rest, count);
}

/* Patterns. */

static size_t size_through(struct span text, struct span end)
{
    const char *found = span_find(text, end);

    return found ? (size_t)(found - text.data) + end.size : text.size;
}

/* The size of the \w, \p{L}, [:alpha:] or the like that `text` begins with, or 0. */
static size_t size_of_set(struct span text)
{
    if (span_starts_with(text, SPAN("[:")) && span_find(text, SPAN(":]")))
        return size_through(text, SPAN(":]"));
    if (char_at(text, 0) != '\\')
        return 0;
    if (is_among(char_at(text, 1), "pP"))
        return char_at(text, 2) == '{' ? size_through(text, SPAN("}")) : 3;
    return is_among(char_at(text, 1), "dDhHsSvVwW") ? 2 : 0;
}

/* Moves a character, an escape or a \Q...\E. A letter that means nothing escaped is itself. */
static void move_atom(struct buffer *out, struct span *rest)
{
    if (char_at(*rest, 0) == '\\' && is_among(char_at(*rest, 1), "ijmqyIJMOTY"))
        *rest = span_after(*rest, 1);
    if (span_starts_with(*rest, SPAN("\\Q")))
        move_bytes(out, rest, size_through(*rest, SPAN("\\E")));
    else
        move_bytes(out, rest, char_at(*rest, 0) == '\\' ? 2 : 1);
}

/* Moves "[...]". A hyphen beside a set, as in [\w-.], makes no range. */
static void move_class(struct buffer *out, struct span *rest)
{
    bool after_set = false;

    move_bytes(out, rest, char_at(*rest, 1) == '^' ? 2 : 1);
    for (bool first = true; rest->size > 0 && (first || *rest->data != ']'); first = false) {
        size_t set = size_of_set(*rest);

        if (*rest->data == '-' && (after_set || size_of_set(span_after(*rest, 1)) > 0))
            buffer_add_char(out, '\\');
        if (set > 0)
            move_bytes(out, rest, set);
        else
            move_atom(out, rest);
        after_set = set > 0;
    }
}

static bool starts_with_upper_bound(struct span text)
{
    uint64_t bound;

    return span_take_prefix(&text, SPAN("{,")) && span_take_u64(&text, &bound) &&
           span_take_char(&text, '}');
}

bool perl_translate_pattern(struct buffer *out, struct span pattern)
{
    struct span rest = pattern;
    size_t start = out->size;
    bool has_variable = false;

    while (rest.size > 0) {
        has_variable |= *rest.data == '$' && is_letter(char_at(rest, 1));
        if (*rest.data == '[') {
            move_class(out, &rest);
        } else if (out->size > start && starts_with_upper_bound(rest)) {
            move_bytes(out, &rest, 1);
            buffer_add_char(out, '0');
        } else {
            move_atom(out, &rest);
        }
    }
    return has_variable;
}

/* Replacements. */

/* Returns NULL, or what is wrong. */
static const char *translate_replacement(struct buffer *out, struct span rest)
{
    while (rest.size > 0) {
        char c = *rest.data, next = char_at(rest, 1);

        if (c == '\\' && is_digit(next)) {
            buffer_format(out, "${%c}", next);
            rest = span_after(rest, 2);
        } else if (c == '\\' && is_letter(next) && !is_among(next, "acefnortxluELQU")) {
            rest = span_after(rest, 1);
        } else if (span_take_prefix(&rest, SPAN("$&"))) {
            buffer_add(out, SPAN("${0}"));
        } else if (span_take_prefix(&rest, SPAN("$+{"))) {
            buffer_add(out, SPAN("${"));
        } else if (c == '$' && (is_letter(next) || is_among(next, "`'+"))) {
            return no_variables;
        } else {
            if (c == '$' && !is_digit(next) && next != '{')
                buffer_add_char(out, '$');
            move_bytes(out, &rest, c == '\\' ? 2 : 1);
        }
    }
    return NULL;
}

/* Between single quotes, only "\\" is not what it looks like. */
static void quote_replacement(struct buffer *out, struct span rest)
{
    while (rest.size > 0) {
        if (span_starts_with(rest, SPAN("\\\\")))
            rest = span_after(rest, 1);
        if (is_among(*rest.data, "\\$"))
            buffer_add_char(out, '\\');
        move_bytes(out, &rest, 1);
    }
}

/* The operator. */

static char closing_delimiter(char opening)
{
    static const char pairs[] = "(){}[]<>";

    for (const char *pair = pairs; *pair; pair += 2)
        if (*pair == opening)
            return pair[1];
    return opening;
}

static bool take_opening(struct span *rest, char *opening)
{
    *rest = span_trim(*rest);
    if (rest->size == 0 || is_word_char(rest->data[0]))
        return false;
    *opening = rest->data[0];
    *rest = span_after(*rest, 1);
    return true;
}

/* Takes up to the delimiter that closes `opening`, and that delimiter. Unless they are brackets,
 * an escaped delimiter loses its backslash, and so has its meaning in a pattern: s|a\|b|c|. */
static bool take_delimited(struct span *rest, char opening, struct buffer *part)
{
    char closing = closing_delimiter(opening);

    for (size_t depth = 0; rest->size > 0;) {
        char c = *rest->data;

        if (depth == 0 && span_take_char(rest, closing))
            return true;
        if (c == opening || c == closing)
            depth = c == opening ? depth + 1 : depth - 1;
        if (c == '\\' && opening == closing && char_at(*rest, 1) == closing)
            *rest = span_after(*rest, 1);
        move_bytes(part, rest, *rest->data == '\\' ? 2 : 1);
    }
    return false;
}

const char *perl_take_substitution(struct span *rest, struct perl_substitution *substitution)
{
    struct buffer pattern = { 0 }, replacement = { 0 };
    const char *fault = NULL;
    char opening;

    *rest = span_trim(*rest);
    if (!span_take_char(rest, 's') || !take_opening(rest, &opening) ||
        !take_delimited(rest, opening, &pattern) ||
        (closing_delimiter(opening) != opening && !take_opening(rest, &opening)) ||
        !take_delimited(rest, opening, &replacement))
        fault = "expected s/PATTERN/REPLACEMENT/";
    else if (perl_translate_pattern(&substitution->pattern, buffer_span(&pattern)) &&
             opening != '\'')
        fault = no_variables;
    else if (opening == '\'')
        quote_replacement(&substitution->replacement, buffer_span(&replacement));
    else
        fault = translate_replacement(&substitution->replacement, buffer_span(&replacement));
    if (span_take_field(rest, ';', &substitution->flags))
        substitution->flags = span_trim(substitution->flags);
    buffer_free(&pattern);
    buffer_free(&replacement);
    return fault;
}
