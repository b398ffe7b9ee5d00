#include "syntax.h"

#include <strings.h>

#include "covfold/base/memory.h"
#include "languages.h"

enum { KEYWORD_SLOTS = 1024, LONGEST_CHARACTER = 12 /* '\u{10FFFF}' */ };

enum byte_class { BYTE_PLAIN, BYTE_WORD, BYTE_SPECIAL };

struct grammar {
    const struct language *language;
    unsigned char classes[256];
    struct keyword {
        uint16_t start, size; /* in the language's list */
    } keywords[KEYWORD_SLOTS];
};

struct syntax {
    size_t count;
    struct grammar grammars[];
};

/* Ignores letter case, and reads three bytes only. */
static inline size_t keyword_slot(struct span word)
{
    size_t first = word.data[0] & 31;
    size_t middle = word.data[word.size / 2] & 31;
    size_t last = word.data[word.size - 1] & 31;

    return (first * 151 + middle * 37 + last * 11 + word.size * 331) % KEYWORD_SLOTS;
}

static bool is_keyword(const struct grammar *grammar, struct span word)
{
    const struct language *language = grammar->language;

    for (size_t slot = keyword_slot(word);; slot = (slot + 1) % KEYWORD_SLOTS) {
        struct keyword keyword = grammar->keywords[slot];
        const char *text = language->keywords + keyword.start;

        if (keyword.size == 0)
            return false;
        if (keyword.size == word.size &&
            (language->habits & HABIT_ANY_CASE ? strncasecmp(text, word.data, word.size)
                                               : memcmp(text, word.data, word.size)) == 0)
            return true;
    }
}

static void build_grammar(struct grammar *grammar, const struct language *language)
{
    struct span rest = span_of(language->keywords);

    grammar->language = language;
    for (int c = 0; c < 256; c++)
        if (is_word_char((char)c) || c == '$' || c >= 128)
            grammar->classes[c] = BYTE_WORD;
    for (const char *quote = language->quotes; *quote; quote++)
        grammar->classes[(unsigned char)*quote] = BYTE_SPECIAL;
    grammar->classes[(unsigned char)language->line_comment[0]] = BYTE_SPECIAL;
    if (language->comment_start)
        grammar->classes[(unsigned char)language->comment_start[0]] = BYTE_SPECIAL;
    if (language->habits & HABIT_DIRECTIVES)
        grammar->classes['#'] = BYTE_SPECIAL;

    for (struct span word; span_take_field(&rest, ' ', &word);) {
        size_t slot = keyword_slot(word);

        while (grammar->keywords[slot].size > 0)
            slot = (slot + 1) % KEYWORD_SLOTS;
        grammar->keywords[slot] =
            (struct keyword){ (uint16_t)(word.data - language->keywords), (uint16_t)word.size };
    }
}

struct syntax *syntax_new(void)
{
    size_t count = 0;

    while (languages[count].extensions)
        count++;
    struct syntax *syntax = xcalloc(1, sizeof *syntax + count * sizeof *syntax->grammars);

    syntax->count = count;
    for (size_t i = 0; i < count; i++)
        build_grammar(&syntax->grammars[i], &languages[i]);
    return syntax;
}

void syntax_free(struct syntax *syntax)
{
    free(syntax);
}

struct lexer lexer_for(const struct syntax *syntax, struct span path)
{
    const char *dot = span_find_last(path, SPAN("."));
    struct span extension = dot ? span_between(dot + 1, span_end(path)) : SPAN("");

    for (size_t i = 0; i < syntax->count; i++) {
        struct span rest = span_of(languages[i].extensions);

        for (struct span known; span_take_field(&rest, ' ', &known);)
            if (known.size == extension.size &&
                strncasecmp(known.data, extension.data, known.size) == 0)
                return (struct lexer){ .grammar = &syntax->grammars[i] };
    }
    /* The C++ library's headers have no extension. */
    if (span_find(path, SPAN("/c++/")))
        return (struct lexer){ .grammar = &syntax->grammars[0] };
    return (struct lexer){ 0 };
}

struct token {
    char tag; /* 0 for plain text */
    const char *end;
};

/* Finds the end of the open token, or of the line if it goes on. */
static struct token continue_token(struct lexer *lexer, struct span rest)
{
    struct token token = { lexer->tag, span_end(rest) };
    struct span closer = span_of(lexer->closer);

    for (size_t i = 0; i < rest.size; i++) {
        if (rest.data[i] == '\\' && lexer->escapes) {
            i++;
        } else if (rest.data[i] == closer.data[0] &&
                   span_starts_with(span_after(rest, i), closer)) {
            token.end = rest.data + i + closer.size;
            lexer->tag = '\0';
            break;
        }
    }
    return token;
}

static struct token open_token(struct lexer *lexer, char tag, struct span closer, bool escapes,
                               struct span rest)
{
    lexer->tag = tag;
    lexer->escapes = escapes;
    memcpy(lexer->closer, closer.data, closer.size);
    lexer->closer[closer.size] = '\0';
    return continue_token(lexer, rest);
}

/* `rest` follows a '. It may be a lifetime, an attribute or a digit separator instead. */
static struct token scan_character(struct span rest)
{
    size_t limit = MIN(rest.size, LONGEST_CHARACTER);
    size_t size = 1;

    if (limit > 0 && (rest.data[0] == '\\' || rest.data[0] == '&')) {
        for (size = 2; size < limit && rest.data[size] != '\'';)
            size++;
    }
    while (size < limit && (rest.data[size] & 0xC0) == 0x80)
        size++;
    if (size < limit && rest.data[size] == '\'')
        return (struct token){ 'q', rest.data + size + 1 };
    return (struct token){ '\0', rest.data };
}

/* `rest` begins with a quote, which follows the byte `previous`. */
static struct token scan_string(struct lexer *lexer, struct span rest, char previous)
{
    unsigned habits = lexer->grammar->language->habits;
    bool escapes = !(habits & HABIT_NO_ESCAPES);
    char quote = rest.data[0];
    const char triple[] = { quote, quote, quote };

    if (quote == '\'' && habits & HABIT_CHARACTERS)
        return scan_character(span_after(rest, 1));
    if (habits & HABIT_TRIPLE_QUOTES && span_take_prefix(&rest, (struct span){ triple, 3 }))
        return open_token(lexer, 'q', (struct span){ triple, 3 }, escapes, rest);
    rest = span_after(rest, 1);
    if (habits & HABIT_RAW_STRINGS && previous == 'R') {
        const char *parenthesis = memchr(rest.data, '(', MIN(rest.size, MAX_CLOSER - 2));

        if (parenthesis) {
            size_t size = (size_t)(parenthesis - rest.data);
            char closer[MAX_CLOSER] = ")";

            memcpy(closer + 1, rest.data, size);
            closer[size + 1] = '"';
            return open_token(lexer, 'q', (struct span){ closer, size + 2 }, false, rest);
        }
    }
    struct token token = open_token(lexer, 'q', (struct span){ &quote, 1 }, escapes, rest);

    /* A stray quote must not colour the rest of the file. */
    if (quote != '`' && !span_ends_with(rest, SPAN("\\")))
        lexer->tag = '\0';
    return token;
}

static const char *skip_word(const struct grammar *grammar, const char *at, const char *end)
{
    while (at < end && grammar->classes[(unsigned char)*at] == BYTE_WORD)
        at++;
    return at;
}

static struct token scan_special(struct lexer *lexer, struct span rest, char previous)
{
    const struct language *language = lexer->grammar->language;

    if (language->comment_start && span_take_prefix(&rest, span_of(language->comment_start)))
        return open_token(lexer, 'i', span_of(language->comment_end), false, rest);
    /* In "$#" and "${#a}", '#' starts no comment. */
    if (span_starts_with(rest, span_of(language->line_comment)) &&
        !(rest.data[0] == '#' && (previous == '$' || previous == '{')))
        return (struct token){ 'i', span_end(rest) };
    if (strchr(language->quotes, rest.data[0]))
        return scan_string(lexer, rest, previous);
    if (rest.data[0] == '#' && language->habits & HABIT_DIRECTIVES && is_space(previous))
        return (struct token){ 'b', skip_word(lexer->grammar, rest.data + 1, span_end(rest)) };
    return (struct token){ '\0', rest.data + 1 };
}

static void add_token(struct buffer *out, const char *start, struct token token)
{
    const char open[] = { '<', token.tag, '>' };
    const char close[] = { '<', '/', token.tag, '>' };

    buffer_add(out, (struct span){ open, sizeof open });
    buffer_add(out, span_between(start, token.end));
    buffer_add(out, (struct span){ close, sizeof close });
}

void lexer_add_line(struct lexer *lexer, struct buffer *out, struct span line)
{
    const struct grammar *grammar = lexer->grammar;
    const char *end = span_end(line);
    const char *written = line.data;

    if (lexer->tag && line.size > 0) {
        struct token token = continue_token(lexer, line);

        add_token(out, line.data, token);
        written = token.end;
    }
    for (const char *at = written; grammar && at < end;) {
        enum byte_class class = grammar->classes[(unsigned char)*at];
        struct token token = { 0 };

        if (class == BYTE_PLAIN) {
            at++;
            continue;
        }
        if (class == BYTE_SPECIAL) {
            token =
                scan_special(lexer, span_between(at, end), (char)(at > line.data ? at[-1] : ' '));
        } else {
            token.end = skip_word(grammar, at + 1, end);
            if (is_keyword(grammar, span_between(at, token.end)))
                token.tag = 'b';
        }
        if (token.tag) {
            buffer_add(out, span_between(written, at));
            add_token(out, at, token);
            written = token.end;
        }
        at = token.end;
    }
    buffer_add(out, span_between(written, end));
}
