#include "c_code.h"

enum { MAX_RAW_DELIMITER = 16 };

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

/* Takes a run of word characters, which may be empty. */
static struct span take_word(struct span *rest)
{
    struct span word = { rest->data, 0 };

    while (word.size < rest->size && is_word_char(rest->data[word.size]))
        word.size++;
    *rest = span_after(*rest, word.size);
    return word;
}

static bool is_one_of(struct span word, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (span_equal(word, span_of(words[i])))
            return true;
    return false;
}

static bool ends_with_any(struct span text, const char *characters)
{
    return text.size > 0 && span_find(span_of(characters), span_after(text, text.size - 1));
}

/* Comments and literals. Each skip_*() starts after the opening characters. */

static void skip_past(struct span *rest, struct span end)
{
    const char *found = span_find(*rest, end);

    *rest = span_between(found ? found + end.size : span_end(*rest), span_end(*rest));
}

/* Stops after `quote`, or before a line end that is not escaped. */
static void skip_in_line(struct span *rest, char quote)
{
    while (rest->size > 0 && !is_line_end(*rest->data) && !span_take_char(rest, quote))
        if (!span_take_prefix(rest, SPAN("\\\r\n")))
            *rest = span_after(*rest, *rest->data == '\\' && rest->size > 1 ? 2 : 1);
}

static void skip_raw_string(struct span *rest)
{
    struct span head = { rest->data, MIN(rest->size, (size_t)MAX_RAW_DELIMITER + 1) };
    const char *parenthesis = span_find(head, SPAN("("));
    char end[MAX_RAW_DELIMITER + 2] = ")";

    if (!parenthesis) {
        skip_in_line(rest, '"');
        return;
    }
    size_t size = (size_t)(parenthesis - head.data);

    memcpy(end + 1, head.data, size);
    end[size + 1] = '"';
    skip_past(rest, (struct span){ end, size + 2 });
}

/* Takes a token. Returns the character to overwrite it with, or 0 to leave it. */
static char take_token(struct span *rest)
{
    static const char *const raw_prefixes[] = { "R", "LR", "uR", "UR", "u8R" };
    struct span word = take_word(rest);

    if (word.size > 0) {
        while (is_digit(*word.data) && span_take_char(rest, '\'')) /* as in 1'000 */
            take_word(rest);
        if (!span_starts_with(*rest, SPAN("\"")) ||
            !is_one_of(word, raw_prefixes, COUNT_OF(raw_prefixes)))
            return 0;
        *rest = span_after(*rest, 1);
        skip_raw_string(rest);
        return '"';
    }
    if (span_take_prefix(rest, SPAN("//"))) {
        skip_in_line(rest, '\n');
        return ' ';
    }
    if (span_take_prefix(rest, SPAN("/*"))) {
        skip_past(rest, SPAN("*/"));
        return ' ';
    }
    char first = *rest->data;

    *rest = span_after(*rest, 1);
    if (first != '"' && first != '\'')
        return 0;
    skip_in_line(rest, first);
    return '"';
}

void c_code_from(struct source_text *code, struct span source)
{
    struct span rest = source;

    code->bytes.size = 0;
    buffer_add(&code->bytes, source);
    while (rest.size > 0) {
        size_t at = source.size - rest.size;
        char filler = take_token(&rest);

        for (; filler && at < source.size - rest.size; at++)
            if (!is_line_end(source.data[at]))
                code->bytes.data[at] = filler;
    }
    source_text_split(code);
}

bool c_is_directive(struct span line)
{
    return span_starts_with(span_trim(line), SPAN("#"));
}

/* Conditions. */

struct statement {
    bool bitwise;
    int64_t parentheses;
    size_t angles; /* each open '<' is a template's if it closes, and else a comparison */
};

/* Takes a word or an operator, and returns whether it belongs to a condition. */
static bool take_condition(struct statement *statement, struct span *rest)
{
    static const char *const keywords[] = { "if",  "for", "while", "switch", "case",
                                            "and", "or",  "not",   "not_eq" };
    struct span word = take_word(rest);

    if (word.size > 0)
        return is_one_of(word, keywords, COUNT_OF(keywords));
    if (span_take_prefix(rest, SPAN("->")) || span_take_prefix(rest, SPAN("<<")) ||
        (statement->angles == 0 && span_take_prefix(rest, SPAN(">>"))))
        return false;

    char symbol = *rest->data;

    *rest = span_after(*rest, 1);
    switch (symbol) {
    case '?':
    case '!':
        return true;
    case '=':
        return span_take_char(rest, '=');
    case '&':
    case '|':
        return span_take_char(rest, symbol) || statement->bitwise;
    case '~':
        return statement->bitwise;
    case '<':
        statement->angles++;
        return span_take_char(rest, '=');
    case '>':
        return span_take_char(rest, '=') || statement->angles-- == 0;
    case '(':
        statement->parentheses++;
        return false;
    case ')': /* One too many: the statement began earlier, maybe with a condition. */
        return --statement->parentheses < 0;
    default:
        return false;
    }
}

static bool continues_a_condition(const struct source_text *code, uint32_t line)
{
    struct span before = span_trim(source_line(code, line - 1));

    return span_ends_with(before, SPAN("&&")) || span_ends_with(before, SPAN("||")) ||
           ends_with_any(before, "?");
}

bool c_may_branch(const struct source_text *code, uint32_t line,
                  const struct condition_search *search)
{
    struct statement statement = { .bitwise = search->bitwise };

    if (continues_a_condition(code, line))
        return true;
    for (uint64_t ahead = 0; ahead <= search->lookahead && source_has_line(code, line + ahead);
         ahead++) {
        struct span text = span_trim(source_line(code, line + ahead)), rest = text;

        while (rest.size > 0)
            if (take_condition(&statement, &rest))
                return true;
        if (statement.parentheses == 0 && (text.size == 0 || ends_with_any(text, ";{}")))
            return statement.angles > 0;
    }
    return true;
}

/* Function bodies. */

static void skip_empty_statements(struct span *rest)
{
    while (rest->size > 0 && (is_space(*rest->data) || *rest->data == ';'))
        *rest = span_after(*rest, 1);
}

static bool has_lone_colon(struct span text)
{
    while (text.size > 0) {
        if (span_take_prefix(&text, SPAN("::")))
            continue;
        if (*text.data == ':')
            return true;
        text = span_after(text, 1);
    }
    return false;
}

bool c_is_trivial_function(const struct source_text *code, struct line_range function)
{
    if (!source_has_line(code, function.first) || !source_has_line(code, function.last))
        return false;

    struct span body = span_between(source_line(code, function.first).data,
                                    span_end(source_line(code, function.last)));
    const char *brace = span_find(body, SPAN("{"));

    /* What the compiler generates is often placed on a lone closing brace. */
    if (brace) {
        if (has_lone_colon(span_between(body.data, brace)))
            return false;
        body = span_between(brace + 1, span_end(body));
    }
    skip_empty_statements(&body);
    if (!span_take_char(&body, '}'))
        return false;
    skip_empty_statements(&body);
    return body.size == 0;
}

const char *c_head_of_empty_function(const struct source_text *code, const char *brace)
{
    static const char *const statements[] = { "if",     "else", "for",   "while", "do",
                                              "switch", "try",  "catch", "case",  "default" };
    const char *start = code->bytes.data, *end = brace;
    int64_t parentheses = 0;

    while (end > start && is_space(end[-1]))
        end--;
    if (end == start || *--end != '{')
        return NULL;

    const char *head = end;

    for (; head > start && (parentheses > 0 || !strchr(";{}", head[-1])); head--)
        parentheses += (head[-1] == ')') - (head[-1] == '(');
    for (struct span rest = span_between(head, end); rest.size > 0;) {
        struct span word = take_word(&rest);

        if (is_one_of(word, statements, COUNT_OF(statements)))
            return NULL;
        rest = span_after(rest, word.size == 0);
    }
    return span_trim(span_between(head, end + 1)).data;
}

/* Initializer lists: braces that hold no statement, are no function's body, and are followed by
 * what may follow an expression. */

struct open_brace {
    uint32_t line;
    bool follows_signature;
    size_t semicolons_before;
};

void c_find_initializers(const struct source_text *code, struct line_set *lines)
{
    VEC(struct open_brace) open = { 0 };
    struct line_range just_closed = { 1, 0 };
    size_t semicolons = 0;
    char previous = 0;

    for (uint32_t number = 1; source_has_line(code, number); number++) {
        struct span line = source_line(code, number);

        for (const char *at = line.data; at < span_end(line); at++) {
            if (is_space(*at))
                continue;
            if (*at == ';' || *at == ',' || *at == ')')
                line_set_add(lines, just_closed.first, just_closed.last);
            just_closed = (struct line_range){ 1, 0 };
            semicolons += *at == ';';
            if (*at == '{') {
                bool follows_signature = previous == ')' || previous == ']';

                VEC_PUSH(open, (struct open_brace){ number, follows_signature, semicolons });
            } else if (*at == '}' && open.count > 0) {
                struct open_brace brace = open.items[--open.count];

                if (!brace.follows_signature && brace.semicolons_before == semicolons)
                    just_closed = (struct line_range){ brace.line + 1, number - 1 };
            }
            previous = *at;
        }
    }
    free(open.items);
}
