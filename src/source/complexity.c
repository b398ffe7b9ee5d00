#include "covfold/source/complexity.h"

#include <strings.h>

#include "covfold/source/lexer.h"

/* Each counts where it is a keyword. */
static const char *const deciding_words[] = { "if",      "for",   "while",  "case",   "catch",
                                              "elif",    "elsif", "elseif", "unless", "until",
                                              "foreach", "when",  "except", "rescue", "guard",
                                              "and",     "or",    "orelse" };

struct scan {
    uint64_t words[COUNT_OF(deciding_words)]; /* each as one number */
    size_t word_count;
    uint16_t sizes[256]; /* by first byte, a bit for each size that they have */
    bool is_rust, ignores_case;
    const char *start;
    uint32_t line;
    decision_lines *lines;
};

static uint64_t as_number(struct span word)
{
    uint64_t number = 0;

    for (size_t i = 0; i < word.size; i++)
        number = number << 8 | (unsigned char)word.data[i];
    return number;
}

static void choose_words(struct scan *scan, const struct language *language)
{
    struct span rest = span_of(language->keywords);

    for (struct span keyword; span_take_field(&rest, ' ', &keyword);)
        for (size_t i = 0; i < COUNT_OF(deciding_words); i++)
            if (*keyword.data == *deciding_words[i] &&
                span_equal(keyword, span_of(deciding_words[i])) &&
                scan->word_count < COUNT_OF(scan->words)) {
                scan->words[scan->word_count++] = as_number(keyword);
                scan->sizes[(unsigned char)*keyword.data] |= 1U << keyword.size;
                scan->sizes[*keyword.data - 'a' + 'A'] |= (unsigned)scan->ignores_case
                                                          << keyword.size;
            }
}

/* The last byte before `at` that is no space, or a space. */
static char byte_before(const struct scan *scan, const char *at)
{
    enum { FARTHEST = 80 };

    for (int step = 0; step < FARTHEST && at > scan->start; step++)
        if (!is_space(*--at))
            return *at;
    return ' ';
}

static bool follows_word(const struct scan *scan, const char *at, struct span word)
{
    return (size_t)(at - scan->start) > word.size && at[-1] == ' ' &&
           strncasecmp(at - 1 - word.size, word.data, word.size) == 0;
}

/* Not a method or a directive of that name, nor the `end if` of Fortran and Ada. */
static bool is_deciding_word(const struct scan *scan, struct span word)
{
    enum { LOWER_CASE = 0x20 };
    uint64_t number = as_number(word);
    size_t i = 0;

    if (scan->ignores_case)
        number |= UINT64_C(0x0101010101010101) * LOWER_CASE >> 8 * (sizeof number - word.size);
    while (i < scan->word_count && scan->words[i] != number)
        i++;
    return i < scan->word_count && (word.data == scan->start || word.data[-1] != '.') &&
           !(scan->ignores_case && follows_word(scan, word.data, SPAN("end")));
}

/* The same signs declare references, closures and optional types, but not between two operands and
 * with equal space on both sides. */
static bool is_deciding_sign(const struct scan *scan, const char *at, size_t size)
{
    char before = byte_before(scan, at), next = at[size];

    if (!is_word_char(before) && !strchr(")]}\"'`+-?/", before))
        return false;
    if (*at == '?' && size == 1 && scan->is_rust)
        return true;
    return is_space(at[-1]) == is_space(next) && !strchr(".,:;=>)]", next) &&
           !(scan->is_rust && follows_word(scan, at, SPAN("move")));
}

static void scan_code(struct scan *scan, struct span code)
{
    for (const char *at = code.data, *next; at < span_end(code); at = next) {
        bool decides = false;

        next = at + 1;
        if (is_word_char(*at)) {
            while (next < span_end(code) && is_word_char(*next))
                next++;
            decides = next - at < 8 && scan->sizes[(unsigned char)*at] >> (next - at) & 1 &&
                      is_deciding_word(scan, span_between(at, next));
        } else if (*at == '\n' || (*at == '\r' && *next != '\n')) {
            scan->line++;
        } else if (*at == '?' || ((*at == '&' || *at == '|') && *next == *at)) {
            next += *next == *at;
            decides = is_deciding_sign(scan, at, (size_t)(next - at));
        } else if (scan->is_rust) {
            decides = *at == '=' && *next == '>';
        }
        if (decides)
            VEC_PUSH(*scan->lines, scan->line);
    }
}

static uint32_t line_ends_in(struct span text)
{
    uint32_t count = 0;

    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == '\n' || (text.data[i] == '\r' && text.data[i + 1] != '\n');
    return count;
}

bool find_decisions(const struct language *language, struct span source, decision_lines *lines)
{
    struct scan scan = { .is_rust = language_has(language, LANGUAGE_RUST),
                         .ignores_case = language_has(language, LANGUAGE_ANY_CASE),
                         .start = source.data,
                         .line = 1,
                         .lines = lines };
    struct lexer lexer = lexer_start(language, source);

    if (language)
        choose_words(&scan, language);
    for (const char *at = source.data; scan.word_count > 0 && at < span_end(source);) {
        struct token token = lexer_next(&lexer);

        scan_code(&scan, span_between(at, token.text.data));
        scan.line += line_ends_in(token.text);
        at = span_end(token.text);
    }
    return scan.word_count > 0;
}
