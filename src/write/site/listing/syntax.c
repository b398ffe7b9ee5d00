#include "syntax.h"

#include <strings.h>

#include "../markup/blocks.h"
#include "covfold/base/memory.h"
#include "covfold/model/languages.h"
#include "languages.h"

enum { KEYWORD_SLOTS = 1024, LONGEST_CHARACTER = 12 /* '\u{10FFFF}' */ };

struct grammar {
    const struct language *language;
    /* The first bytes of comments, strings and directives: a block of each. */
    char openers[MAX_OPENERS][BLOCK];
    /* By first byte, a bit for each size of word at which a token may start. No word is size 0. */
    uint64_t token_sizes[256];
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

static void add_opener(struct grammar *grammar, char c)
{
    size_t i = 0;

    while (i + 1 < MAX_OPENERS && grammar->openers[i][0] && grammar->openers[i][0] != c)
        i++;
    memset(grammar->openers[i], c, BLOCK);
    grammar->token_sizes[(unsigned char)c] = 1;
}

static void build_grammar(struct grammar *grammar, const struct language *language)
{
    struct span rest = span_of(language->keywords);

    grammar->language = language;
    for (const char *quote = language->quotes; *quote; quote++)
        add_opener(grammar, *quote);
    add_opener(grammar, language->line_comment[0]);
    if (language->comment_start)
        add_opener(grammar, language->comment_start[0]);
    if (language->habits & HABIT_DIRECTIVES)
        add_opener(grammar, '#');

    for (struct span word; span_take_field(&rest, ' ', &word);) {
        size_t slot = keyword_slot(word);

        grammar->token_sizes[(unsigned char)word.data[0]] |= 1ULL << word.size;
        if (language->habits & HABIT_ANY_CASE)
            grammar->token_sizes[word.data[0] - 'a' + 'A'] |= 1ULL << word.size;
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
    for (size_t i = 0; i < syntax->count; i++)
        if (path_has_extension(path, span_of(languages[i].extensions)))
            return (struct lexer){ .grammar = &syntax->grammars[i] };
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

static const char *skip_word(const char *at, const char *end)
{
    while (at < end && is_word_char(*at))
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
        return (struct token){ 'b', skip_word(rest.data + 1, span_end(rest)) };
    return (struct token){ '\0', rest.data + 1 };
}

/* Appends the plain text from `written` to `start`, and the token after it. */
static void add_token(struct buffer *out, const char *written, const char *start,
                      struct token token)
{
    char *at = buffer_room(out, (size_t)(token.end - written) + sizeof "<b></b>" + PADDING);

    at = put_padded(at, span_between(written, start));
    at = put_span(at, SPAN("<b>"));
    at[-2] = token.tag;
    at = put_padded(at, span_between(start, token.end));
    at = put_span(at, SPAN("</b>"));
    at[-2] = token.tag;
    keep_until(out, at);
}

static inline unsigned word_bits(block bytes)
{
    return bits_of(is_between(bytes | ' ', 'a', 'z') | is_between(bytes, '0', '9') |
                   (bytes == '_') | (bytes == '$') | (bytes >= 128));
}

static inline unsigned opener_bits(const struct grammar *grammar, block bytes)
{
    const char(*openers)[BLOCK] = grammar->openers;

    return bits_of((bytes == load_block(openers[0])) | (bytes == load_block(openers[1])) |
                   (bytes == load_block(openers[2])) | (bytes == load_block(openers[3])));
}

/* Returns the first keyword or opener in `rest`, or NULL. An opener's `size` is 0. */
static const char *find_token(const struct grammar *grammar, struct span rest, size_t *size)
{
    unsigned words = word_bits(load_block(rest.data));
    unsigned after_word = 0;

    for (size_t offset = 0; offset < rest.size; offset += BLOCK) {
        const char *first = rest.data + offset;
        unsigned starts =
            (words & ~(words << 1 | after_word)) | opener_bits(grammar, load_block(first));
        /* No keyword is longer than a block, so each ends in this one or the next. */
        unsigned next_words = 0;

        if (rest.size - offset > BLOCK)
            next_words = word_bits(load_block(first + BLOCK));
        else
            starts &= (1U << (rest.size - offset)) - 1;
        uint64_t others = ~(uint64_t)(words | next_words << BLOCK);

        for (; starts; starts &= starts - 1) {
            int place = __builtin_ctz(starts);
            struct span word = { first + place, (size_t)__builtin_ctzll(others >> place) };

            if (grammar->token_sizes[(unsigned char)word.data[0]] >> word.size & 1 &&
                (word.size == 0 || is_keyword(grammar, word))) {
                *size = word.size;
                return word.data;
            }
        }
        after_word = words >> (BLOCK - 1);
        words = next_words;
    }
    return NULL;
}

void lexer_add_line(struct lexer *lexer, struct buffer *out, struct span line)
{
    const char *end = span_end(line);
    const char *written = line.data;

    if (lexer->tag && line.size > 0) {
        struct token token = continue_token(lexer, line);

        add_token(out, written, written, token);
        written = token.end;
    }
    for (const char *at = written; lexer->grammar && at < end;) {
        size_t size;
        const char *start = find_token(lexer->grammar, span_between(at, end), &size);

        if (!start)
            break;
        struct token token = { 'b', start + size };

        if (size == 0)
            token = scan_special(lexer, span_between(start, end),
                                 (char)(start > line.data ? start[-1] : ' '));
        if (token.tag) {
            add_token(out, written, start, token);
            written = token.end;
        }
        at = token.end;
    }
    add_padded(out, span_between(written, end));
}
