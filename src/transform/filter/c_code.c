#include "c_code.h"

/* Takes a run of word characters, which may be empty. */
static struct span take_word(struct span *rest)
{
    struct span word = first_word(*rest);

    *rest = span_after(*rest, word.size);
    return word;
}

static bool ends_with_any(struct span text, const char *characters)
{
    return text.size > 0 && span_find(span_of(characters), span_after(text, text.size - 1));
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
        return span_is_one_of(word, keywords, COUNT_OF(keywords));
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

static bool continues_a_condition(const struct outline *code, uint32_t first, uint32_t line)
{
    while (--line > first && line_kind(code, line) != LINE_CODE)
        continue;
    struct span before = line_code(code, line);

    return span_ends_with(before, SPAN("&&")) || span_ends_with(before, SPAN("||")) ||
           ends_with_any(before, "?");
}

bool c_may_branch(const struct outline *code, const struct structure *structure, uint32_t line,
                  const struct condition_search *search)
{
    struct statement statement = { .bitwise = search->bitwise };
    uint32_t first = line_kind(code, line) == LINE_CODE ? structure->lines[line].statement : line;

    if (first < line && continues_a_condition(code, first, line))
        return true;
    for (uint64_t ahead = 0; ahead <= search->lookahead && outline_has_line(code, line + ahead);
         ahead++) {
        struct span text = line_code(code, line + ahead), rest = text;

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

bool c_is_trivial_function(const struct outline *code, struct line_range function)
{
    if (!outline_has_line(code, function.first) || !outline_has_line(code, function.last))
        return false;

    struct span body = span_between(line_code(code, function.first).data,
                                    span_end(line_code(code, function.last)));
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

const char *c_head_of_empty_function(const struct outline *code, const char *brace)
{
    static const char *const statements[] = { "if",     "else", "for",   "while", "do",
                                              "switch", "try",  "catch", "case",  "default" };
    const char *start = code->code.data, *end = brace;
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

        if (span_is_one_of(word, statements, COUNT_OF(statements)))
            return NULL;
        rest = span_after(rest, word.size == 0);
    }
    return span_trim(span_between(head, end + 1)).data;
}
