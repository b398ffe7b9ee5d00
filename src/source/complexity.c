#include "covfold/source/complexity.h"

#include <strings.h>

#include "covfold/source/lexer.h"
#include "words.h"

/* Each counts where it is a keyword. */
static const char *const deciding_words[DECIDING_WORDS] = {
    "if",    "for",     "while", "case",   "catch",  "elif",  "elsif", "elseif", "unless",
    "until", "foreach", "when",  "except", "rescue", "guard", "and",   "or",     "orelse",
};

static bool is_rust(const struct decision_scan *d)
{
    return language_has(d->language, LANGUAGE_RUST);
}

static bool ignores_case(const struct decision_scan *d)
{
    return language_has(d->language, LANGUAGE_ANY_CASE);
}

static uint64_t as_number(const struct decision_scan *d, struct span word)
{
    unsigned char to_lower = ignores_case(d) ? 'a' - 'A' : 0;
    uint64_t number = 0;

    for (size_t i = 0; i < word.size; i++)
        number = number << 8 | (unsigned char)word.data[i] | to_lower;
    return number;
}

struct decision_scan decision_scan_start(const struct language *language, struct span source)
{
    struct decision_scan d = { .language = language, .source = source };
    struct span rest = span_of(language ? language->keywords : "");

    for (struct span keyword; span_take_field(&rest, ' ', &keyword);)
        for (size_t i = 0; i < DECIDING_WORDS && d.word_count < DECIDING_WORDS; i++)
            if (*keyword.data == *deciding_words[i] &&
                span_equal(keyword, span_of(deciding_words[i]))) {
                d.words[d.word_count++] = as_number(&d, keyword);
                d.sizes[(unsigned char)*keyword.data] |= 1U << keyword.size;
                d.sizes[*keyword.data - 'a' + 'A'] |= (unsigned)ignores_case(&d) << keyword.size;
            }
    for (const char *sign = is_rust(&d) ? "?&|>" : "?&|"; *sign; sign++)
        d.sizes[(unsigned char)*sign] = 1U << 1;
    return d;
}

/* The last byte before `at` that is no space, or a space. */
static char byte_before(const struct decision_scan *d, const char *at)
{
    enum { FARTHEST = 80 };

    for (int step = 0; step < FARTHEST && at > d->source.data; step++)
        if (!is_space(*--at))
            return *at;
    return ' ';
}

static bool follows(const struct decision_scan *d, const char *at, struct span text)
{
    return (size_t)(at - d->source.data) >= text.size &&
           strncasecmp(at - text.size, text.data, text.size) == 0;
}

/* Not a method of that name, nor the `end if` of Fortran and Ada. */
static bool is_deciding_word(const struct decision_scan *d, struct span word)
{
    uint64_t number = as_number(d, word);
    size_t i = 0;

    while (i < d->word_count && d->words[i] != number)
        i++;
    return i < d->word_count && (word.data == d->source.data || word.data[-1] != '.') &&
           !(ignores_case(d) && follows(d, word.data, SPAN("end ")));
}

/* The same signs declare references, closures and optional types, but not between two operands and
 * with equal space on both sides. */
static bool is_deciding_sign(const struct decision_scan *d, const char *at)
{
    bool is_double = at[1] == *at;

    if (*at == '>')
        return follows(d, at, SPAN("="));
    if ((*at != '?' && !is_double) || (at > d->source.data && at[-1] == *at))
        return false;
    char before = byte_before(d, at), next = at[1 + is_double];

    if (!is_word_char(before) && !strchr(")]}\"'`+-?/", before))
        return false;
    if (!is_double && is_rust(d))
        return true;
    return is_space(at[-1]) == is_space(next) && !strchr(".,:;=>)]", next) &&
           !(is_rust(d) && follows(d, at, SPAN("move ")));
}

void decision_scan_judge(struct decision_scan *d, struct span text)
{
    if (is_word_char(*text.data) ? is_deciding_word(d, text) : is_deciding_sign(d, text.data))
        VEC_PUSH(d->lines, d->line);
}

static bool ends_line(const char *at)
{
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

void decision_scan_all(struct decision_scan *d)
{
    struct lexer lexer = lexer_start(d->language, d->source);

    d->line = 1;
    d->lines.count = 0;
    for (const char *at = d->source.data; d->word_count > 0 && at < span_end(d->source);) {
        struct span token = lexer_next(&lexer).text;

        while (at < token.data) {
            const char *start = at++;

            while (at < token.data && is_name_char(*start) && is_name_char(*at))
                at++;
            decision_scan_see(d, span_between(start, at));
            d->line += ends_line(start);
        }
        for (; at < span_end(token); at++)
            d->line += ends_line(at);
    }
}
