#include "syntax.h"

#include <strings.h>

#include "../markup/blocks.h"
#include "../markup/html.h"
#include "covfold/base/memory.h"

enum { KEYWORD_SLOTS = 1024 };

struct keywords {
    const struct language *language;
    uint32_t sizes[256]; /* by first byte, a bit for each size that a keyword has */
    struct keyword {
        uint16_t start, size; /* in the language's list */
    } slots[KEYWORD_SLOTS];
};

struct syntax {
    size_t count;
    struct keywords of[]; /* each row of the table of languages */
};

/* Ignores letter case, and reads three bytes only. */
static inline size_t keyword_slot(struct span word)
{
    size_t first = word.data[0] & 31;
    size_t middle = word.data[word.size / 2] & 31;
    size_t last = word.data[word.size - 1] & 31;

    return (first * 151 + middle * 37 + last * 11 + word.size * 331) % KEYWORD_SLOTS;
}

static bool is_keyword(const struct keywords *keywords, struct span word)
{
    const struct language *language = keywords->language;

    for (size_t slot = keyword_slot(word);; slot = (slot + 1) % KEYWORD_SLOTS) {
        struct keyword keyword = keywords->slots[slot];
        const char *text = language->keywords + keyword.start;

        if (keyword.size == 0)
            return false;
        if (keyword.size == word.size &&
            (language->traits & LANGUAGE_ANY_CASE ? strncasecmp(text, word.data, word.size)
                                                  : memcmp(text, word.data, word.size)) == 0)
            return true;
    }
}

static void index_keywords(struct keywords *keywords, const struct language *language)
{
    struct span rest = span_of(language->keywords);

    keywords->language = language;
    for (struct span word; span_take_field(&rest, ' ', &word);) {
        size_t slot = keyword_slot(word);

        assert(word.size <= BLOCK);
        keywords->sizes[(unsigned char)word.data[0]] |= 1U << word.size;
        if (language->traits & LANGUAGE_ANY_CASE)
            keywords->sizes[word.data[0] - 'a' + 'A'] |= 1U << word.size;
        while (keywords->slots[slot].size > 0)
            slot = (slot + 1) % KEYWORD_SLOTS;
        keywords->slots[slot] =
            (struct keyword){ (uint16_t)(word.data - language->keywords), (uint16_t)word.size };
    }
}

struct syntax *syntax_new(void)
{
    size_t count = 0;

    while (languages[count].extensions)
        count++;
    struct syntax *syntax = xcalloc(1, sizeof *syntax + count * sizeof *syntax->of);

    syntax->count = count;
    for (size_t i = 0; i < count; i++)
        index_keywords(&syntax->of[i], &languages[i]);
    return syntax;
}

void syntax_free(struct syntax *syntax)
{
    free(syntax);
}

struct highlighter highlighter_start(const struct syntax *syntax, struct span path,
                                     struct span source, struct decision_scan *decisions)
{
    const struct language *language = language_of(path);

    /* The C++ library's headers have no extension. */
    if (!language && span_find(path, SPAN("/c++/")))
        language = language_of(SPAN(".h"));
    *decisions = decision_scan_start(language, source);
    return (struct highlighter){ language ? &syntax->of[language - languages] : NULL,
                                 decisions,
                                 lexer_start(language, source),
                                 { .text = { source.data, 0 } },
                                 source.data };
}

static ALWAYS_INLINE void add_text(struct highlighter *h, struct buffer *out, struct span text)
{
    if (LIKELY(span_end(text) <= h->plain_until)) {
        add_padded(out, text);
    } else {
        html_add_source(out, text);
        h->plain_until = html_plain_source_end(span_end(text));
    }
}

static ALWAYS_INLINE void add_tagged(struct highlighter *h, struct buffer *out, char tag,
                                     struct span text)
{
    char *at = put_span(buffer_room(out, sizeof "<b>"), SPAN("<b>"));

    at[-2] = tag;
    keep_until(out, at);
    add_text(h, out, text);
    at = put_span(buffer_room(out, sizeof "</b>"), SPAN("</b>"));
    at[-2] = tag;
    keep_until(out, at);
}

static inline unsigned word_bits(const char *at)
{
    block bytes = load_block(at);

    return bits_of(is_between(bytes | ' ', 'a', 'z') | is_between(bytes, '0', '9') |
                   (bytes == '_') | (bytes == '$') | (bytes >= 128));
}

static inline void see_signs(struct decision_scan *decisions, const char *at, size_t size)
{
    block bytes = load_block(at);
    unsigned signs = bits_of(is_between(bytes, '>', '?') | (bytes == '&') | (bytes == '|'));

    for (; signs && (size_t)__builtin_ctz(signs) < size; signs &= signs - 1)
        decision_scan_see(decisions, (struct span){ at + __builtin_ctz(signs), 1 });
}

/* Appends the text between two tokens, with its keywords marked. */
static void add_code(struct highlighter *h, struct buffer *out, struct span code)
{
    const struct keywords *keywords = h->keywords;
    const char *written = code.data;
    unsigned words = word_bits(code.data), after_word = 0;

    for (size_t offset = 0; keywords && offset < code.size; offset += BLOCK) {
        const char *first = code.data + offset;
        unsigned starts = words & ~(words << 1 | after_word);
        /* No keyword is longer than a block, so each ends in this one or the next. */
        unsigned next_words = 0;

        if (code.size - offset > BLOCK)
            next_words = word_bits(first + BLOCK);
        else
            words &= (1U << (code.size - offset)) - 1;
        uint64_t others = ~(uint64_t)(words | next_words << BLOCK);

        for (starts &= words; starts; starts &= starts - 1) {
            int place = __builtin_ctz(starts);
            struct span word = { first + place, (size_t)__builtin_ctzll(others >> place) };

            if ((uint64_t)keywords->sizes[(unsigned char)*word.data] >> word.size & 1 &&
                is_keyword(keywords, word)) {
                add_text(h, out, span_between(written, word.data));
                add_tagged(h, out, 'b', word);
                decision_scan_see(h->decisions, word);
                written = span_end(word);
            }
        }
        see_signs(h->decisions, first, code.size - offset);
        after_word = words >> (BLOCK - 1);
        words = next_words;
    }
    add_text(h, out, span_between(written, span_end(code)));
}

void highlighter_add_line(struct highlighter *h, struct buffer *out, struct span line)
{
    static const char tags[] = {
        [TOKEN_COMMENT] = 'i', [TOKEN_LITERAL] = 'q', [TOKEN_DIRECTIVE] = 'b'
    };

    for (const char *at = line.data, *end; at < span_end(line); at = end) {
        while (span_end(h->token.text) <= at)
            h->token = lexer_next(&h->lexer);
        if (at < h->token.text.data) {
            end = MIN(span_end(line), h->token.text.data);
            add_code(h, out, span_between(at, end));
        } else {
            end = MIN(span_end(line), span_end(h->token.text));
            add_tagged(h, out, tags[h->token.kind], span_between(at, end));
        }
    }
}
