/* The NUL after the text matches nothing, so looking ahead needs no other bound. */
#include "covfold/source/lexer.h"

#include "covfold/base/memory.h"
#include "token_rule.h"

#define BRACKETS "(){}"

enum {
    LONGEST_WORD = 16,      /* of prefixes, keywords and fences */
    LONGEST_CHARACTER = 11, /* \u{10FFFF}' */
    MAX_DEPTH = 32,
    MAX_SHIFTS = 64, /* each costs a search to the end of the text */
};

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static const char *skip_word(const char *at)
{
    while (is_word_char(*at))
        at++;
    return at;
}

/* Steps over a backslash and what it hides. */
static const char *skip_escape(const struct lexer *lexer, const char *at)
{
    return at + 1 + (at + 1 < lexer->end) + (at[1] == '\r' && at[2] == '\n');
}

/* Returns the end of `text` if that is at `at`, or NULL. */
static const char *match(const struct lexer *lexer, const char *at, const char *text,
                         unsigned flags)
{
    if (flags & RULE_COLUMN_1 && at > lexer->start && !is_line_end(at[-1]))
        return NULL;
    while (*at++ == *text++) {
        if (!*text)
            return at;
        while (flags & RULE_SPLICES && *at == '\\' && is_line_end(at[1]))
            at = skip_escape(lexer, at);
    }
    return NULL;
}

/* `words` are each between spaces. */
static bool follows_word(const struct lexer *lexer, const char *end, const char *words)
{
    char word[LONGEST_WORD + sizeof "  "] = { [LONGEST_WORD + 1] = ' ' };
    char *first = &word[LONGEST_WORD + 1];

    while (first > word + 1 && end > lexer->start && is_word_char(end[-1]))
        *--first = *--end;
    *--first = ' ';
    return first[1] != ' ' && strstr(words, first);
}

/* The last byte before `at` that is no space or comment, or NULL. */
static const char *last_code(const struct lexer *lexer, const char *at)
{
    while (at > lexer->code_start && is_space(at[-1]))
        at--;
    return at > lexer->code_start ? at - 1 : lexer->last_code;
}

/* Each scan_*() starts after the opener. It returns the token's end, or NULL if the rule does not
 * fit. The token that is never closed takes all that was searched, so nothing is searched twice. */

static struct token take_token(struct lexer *lexer, const char *stops);

static const char *skip_inner_code(struct lexer *lexer, const char *at)
{
    char open = at[-1], close = open == '(' ? ')' : '}';

    if (lexer->depth == MAX_DEPTH)
        return lexer->end;
    lexer->depth++;
    lexer->at = at;
    for (size_t level = 1; level > 0 && lexer->at < lexer->end;) {
        struct token token = take_token(lexer, lexer->stops);

        if (token.kind == TOKEN_NONE && token.text.size == 1)
            level = level + (*token.text.data == open) - (*token.text.data == close);
    }
    lexer->depth--;
    return lexer->at;
}

/* Sets `is_open` if the closer never comes. */
static const char *scan_quoted(struct lexer *lexer, const char *at, const struct token_rule *rule,
                               bool *is_open)
{
    unsigned flags = rule->flags;
    char stops[8] = "\\", *stop = stops + 1;
    size_t level = 1;

    if (!(flags & RULE_MULTILINE))
        stop = stpcpy(stop, "\n\r");
    if (rule->close)
        *stop++ = *rule->close;
    if (rule->code || flags & RULE_NESTS)
        *stop = *(rule->code ? rule->code : rule->open);

    while ((at += strcspn(at, stops)) < lexer->end && !is_line_end(*at)) {
        const char *next;

        if (rule->close && (next = match(lexer, at, rule->close, flags))) {
            if (flags & RULE_DOUBLES && *next == *at)
                next++;
            else if (--level == 0)
                return next;
        } else if (flags & RULE_NESTS && (next = match(lexer, at, rule->open, flags))) {
            level++;
        } else if (rule->code && (next = match(lexer, at, rule->code, flags))) {
            next = skip_inner_code(lexer, next);
        } else {
            bool hides = flags & RULE_ESCAPES || (flags & RULE_SPLICES && is_line_end(at[1]));

            next = *at == '\\' && hides ? skip_escape(lexer, at) : at + 1;
        }
        at = next;
    }
    *is_open = rule->close != NULL;
    return at;
}

static const char *scan_fenced(struct lexer *lexer, const char *at, struct token_rule rule,
                               bool *is_open)
{
    char close[LONGEST_WORD + sizeof ")\""] = { *rule.close }, *end = close + 1;

    for (; *at != rule.fence_end; *end++ = *at++)
        if (end > close + LONGEST_WORD || (rule.fence ? *at != rule.fence : *at <= ' '))
            return NULL;
    *end = rule.close[1];
    rule.close = close;
    return scan_quoted(lexer, at + 1, &rule, is_open);
}

static const char *scan_character(const char *at)
{
    size_t size = 1;

    if (!*at || is_line_end(*at))
        return NULL;
    if (*at == '\\' && at[1] > ' ')
        for (size = 2; size < LONGEST_CHARACTER && at[size] > ' ' && at[size] != '\'';)
            size++;
    while (size < 4 && is_continuation_byte(at[size]))
        size++;
    return at[size] == '\'' ? at + size + 1 : NULL;
}

/* After a closing bracket or a name it is a division, and after '<' the end of a tag. */
static const char *scan_regex(const struct lexer *lexer, const char *at)
{
    const char *before = last_code(lexer, at - 1);
    bool in_class = false;

    if (before && !strchr("(,=:[!&|?{;~>*%", *before) &&
        !follows_word(lexer, before + 1,
                      " return case typeof if unless when and or not split grep "))
        return NULL;
    while (at < lexer->end && !is_line_end(*at) && (in_class || *at != '/')) {
        in_class = *at == '[' || (in_class && *at != ']');
        at = *at == '\\' ? skip_escape(lexer, at) : at + 1;
    }
    return at + (*at == '/');
}

static const char *scan_any_quotes(struct lexer *lexer, const char *at, unsigned flags)
{
    static const char pairs[] = "()[]{}<>";
    char open[2] = { *at }, close[2] = { *at };
    bool is_open = false;

    if (!*at || !strchr("([{</|!#'\"~^@,", *at) || (*at == '"' && at[1] == '"' && at[2] == '"'))
        return NULL;
    const char *pair = strchr(pairs, *at);
    struct token_rule rule = { .open = open, .close = close, .flags = flags };

    if (pair) {
        *close = pair[1];
        rule.flags |= RULE_NESTS;
    }
    at = scan_quoted(lexer, at + 1, &rule, &is_open);
    if (!(flags & RULE_TWO_PARTS) || is_open || (pair && *at != *open))
        return at;
    return scan_quoted(lexer, at + (pair != NULL), &rule, &is_open);
}

/* The token is the word. Its lines follow those of any other here-document on this line.
 * If the word never comes, it was a shift. */
static const char *scan_heredoc(struct lexer *lexer, const char *at)
{
    at += *at == '-' || *at == '~';
    at += *at == '\\';
    bool is_quoted = *at == '"' || *at == '\'';
    const char stops[] = { *at, '\n', '\r', '\0' };
    const char *word_end = is_quoted ? at + 1 + strcspn(at + 1, stops) : skip_word(at);
    struct span word = span_trim(span_between(at + is_quoted, word_end)), line;

    if (word.size == 0 || is_digit(*at) || (is_quoted && *word_end != *at))
        return NULL;
    bool is_first = !lexer->heredoc.data;
    struct span rest = span_between(is_first ? at : span_end(lexer->heredoc), lexer->end);

    const char *start =
        is_first && span_take_line(&rest, &line) ? span_end(line) : lexer->heredoc.data;
    const char *end = NULL;

    while (!end && span_take_line(&rest, &line)) {
        line = span_trim(line);
        if (span_take_prefix(&line, word) && (line.size == 0 || strchr(";,)", *line.data)))
            end = line.data;
    }
    if (!end && lexer->shifts++ < MAX_SHIFTS)
        return NULL;
    lexer->heredoc = span_between(start, end ? end : lexer->end);
    return word_end + is_quoted;
}

/* Steps over the separators of the number that `at` is in, if it is in one. */
static const char *skip_number(const struct lexer *lexer, const char *at)
{
    const char *first = at;

    while (first > lexer->code_start && is_word_char(first[-1]))
        first--;
    while (is_digit(*first) && *at == '\'' && is_word_char(at[1]))
        at = skip_word(at + 1);
    return at;
}

static bool may_open(const struct lexer *lexer, const char *at, const struct token_rule *rule)
{
    char before = (char)(at > lexer->start ? at[-1] : '\n');

    if (rule->flags & RULE_AFTER_SPACE && !is_space(before) &&
        !(rule->after && strchr(rule->after, before)))
        return false;
    if (rule->flags & RULE_NO_WORD && is_word_char(before))
        return false;
    if (rule->flags & RULE_NO_SUFFIX && (is_word_char(before) || strchr("$@%&>:)]", before)))
        return false;
    return !rule->prefixes || follows_word(lexer, at, rule->prefixes);
}

/* Returns no text if the rule does not fit, and TOKEN_NONE for code that is to be passed over. */
static struct token apply_rule(struct lexer *lexer, const char *start,
                               const struct token_rule *rule)
{
    const char *at = match(lexer, start, rule->open, rule->flags), *end = NULL;
    enum token_kind kind = TOKEN_LITERAL;
    bool is_open = false;

    if (!at || !may_open(lexer, start, rule))
        return (struct token){ 0 };
    if (rule->flags & RULE_NO_DIGITS && (end = skip_number(lexer, start)) > start)
        return (struct token){ TOKEN_NONE, span_between(start, end) };
    switch (rule->form) {
    case FORM_QUOTED:
        end = rule->fence_end ? scan_fenced(lexer, at, *rule, &is_open)
                              : scan_quoted(lexer, at, rule, &is_open);
        kind = rule->flags & RULE_COMMENT && !is_open ? TOKEN_COMMENT : TOKEN_LITERAL;
        break;
    case FORM_CHARACTER:
        end = scan_character(at);
        break;
    case FORM_REGEX:
        end = scan_regex(lexer, at);
        break;
    case FORM_ANY_QUOTES:
        end = scan_any_quotes(lexer, at, rule->flags);
        break;
    case FORM_HEREDOC:
        end = scan_heredoc(lexer, at);
        break;
    case FORM_DIRECTIVE:
        return (struct token){ TOKEN_DIRECTIVE, span_between(start, skip_word(at)) };
    case FORM_CODE:
        at += rule->flags & RULE_ESCAPES && at < lexer->end;
        return (struct token){ TOKEN_NONE, span_between(start, at) };
    }
    return (struct token){ kind, { start, end ? (size_t)(end - start) : 0 } };
}

/* Takes what starts at the next of `stops`: a token, or as TOKEN_NONE a byte or more of code. */
static struct token take_token(struct lexer *lexer, const char *stops)
{
    const char *start = lexer->at + strcspn(lexer->at, stops);
    struct token token = { 0 };

    if (lexer->heredoc.data && start >= lexer->heredoc.data) {
        start = MAX(lexer->at, lexer->heredoc.data);
        token.text = span_between(start, MAX(start, span_end(lexer->heredoc)));
        token.kind = token.text.size > 0 ? TOKEN_LITERAL : TOKEN_NONE;
        lexer->heredoc.data = NULL;
    } else {
        for (const struct token_rule *rule = lexer->rules; rule->open && !token.text.size; rule++)
            if (*rule->open == *start)
                token = apply_rule(lexer, start, rule);
        if (token.text.size == 0)
            token = (struct token){ TOKEN_NONE, { start, start < lexer->end } };
    }
    lexer->at = span_end(token.text);
    assert(lexer->at <= lexer->end);
    if (token.kind != TOKEN_NONE) {
        lexer->last_code = token.kind == TOKEN_COMMENT ? last_code(lexer, start) : lexer->at - 1;
        lexer->code_start = lexer->at;
    }
    return token;
}

struct lexer lexer_start(const struct language *language, struct span text)
{
    struct lexer lexer = { .start = text.data, .end = span_end(text), .stops = BRACKETS };
    char *own = lexer.stops + strlen(BRACKETS), *stop = own;

    assert(*lexer.end == '\0');
    lexer.code_start = lexer.at = language ? lexer.start : lexer.end;
    lexer.rules = language ? language->rules : NULL;
    for (const struct token_rule *rule = lexer.rules; rule && rule->open; rule++)
        if (!strchr(own, *rule->open))
            *stop++ = *rule->open;
    assert(stop < lexer.stops + sizeof lexer.stops);
    return lexer;
}

struct token lexer_next(struct lexer *lexer)
{
    while (lexer->at < lexer->end) {
        struct token token = take_token(lexer, lexer->stops + strlen(BRACKETS));

        if (token.kind != TOKEN_NONE)
            return token;
    }
    return (struct token){ TOKEN_NONE, { lexer->end, 0 } };
}
