#include "covfold/base/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { MATCH_LIMIT = 10000000, HEAP_LIMIT_KB = 64 << 10, LONGEST_RESULT = 1 << 20 };

struct regex {
    struct diag *diag;
    char *origin;
    pcre2_code *code;
    pcre2_match_context *limits;
    struct buffer replacement;
    uint32_t substitute_options;
};

static void report(const struct regex *regex, const char *what, int code)
{
    PCRE2_UCHAR reason[256];

    if (code == PCRE2_ERROR_HEAP_FAILED)
        out_of_memory();
    pcre2_get_error_message(code, reason, sizeof reason);
    diag_fail(regex->diag, NOWHERE, "%s: %s: %s", regex->origin, what, (const char *)reason);
}

static struct regex *regex_new(struct diag *diag, const char *origin, struct span text)
{
    struct regex *regex = xcalloc(1, sizeof *regex);

    regex->diag = diag;
    regex->origin = xformat("%s '%.*s'", origin, SPAN_ARG(text));
    regex->limits = must_allocate(pcre2_match_context_create(NULL));
    pcre2_set_match_limit(regex->limits, MATCH_LIMIT);
    pcre2_set_heap_limit(regex->limits, HEAP_LIMIT_KB);
    return regex;
}

/* Frees `regex` on failure. */
static struct regex *compile(struct regex *regex, struct span pattern, uint32_t options)
{
    int code;
    PCRE2_SIZE offset;

    regex->code = pcre2_compile((PCRE2_SPTR)(pattern.data ? pattern.data : ""), pattern.size,
                                options, &code, &offset, NULL);
    if (!regex->code) {
        report(regex, "bad pattern", code);
        regex_free(regex);
        return NULL;
    }
    pcre2_jit_compile(regex->code, PCRE2_JIT_COMPLETE);
    return regex;
}

struct regex *regex_compile(struct diag *diag, const char *origin, struct span pattern)
{
    return compile(regex_new(diag, origin, pattern), pattern, 0);
}

void regex_free(struct regex *regex)
{
    if (!regex)
        return;
    pcre2_code_free(regex->code);
    pcre2_match_context_free(regex->limits);
    buffer_free(&regex->replacement);
    free(regex->origin);
    free(regex);
}

static char closing_delimiter(char opening)
{
    static const char pairs[] = "(){}[]<>";

    for (const char *pair = pairs; *pair; pair += 2)
        if (*pair == opening)
            return pair[1];
    return opening;
}

/* Takes up to the delimiter that closes `opening`, and that delimiter. */
static bool take_delimited(struct span *rest, char opening, struct span *part)
{
    char closing = closing_delimiter(opening);

    for (size_t i = 0, depth = 0; i < rest->size; i++) {
        char c = rest->data[i];
        if (c == '\\') {
            i++;
        } else if (c == closing && depth == 0) {
            *part = (struct span){ rest->data, i };
            *rest = span_after(*rest, i + 1);
            return true;
        } else if (c == opening || c == closing) {
            depth = c == opening ? depth + 1 : depth - 1;
        }
    }
    return false;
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

/* Rewrites Perl's replacement in PCRE2's syntax. Returns NULL, or what is wrong with it. */
static const char *translate_replacement(struct buffer *out, struct span rest)
{
    while (rest.size > 0) {
        char c = rest.data[0], next = '\0';
        if (rest.size > 1)
            next = rest.data[1];
        size_t used = c == '\\' && next ? 2 : 1;
        if (c == '\\' && is_digit(next)) {
            buffer_format(out, "${%c}", next);
        } else if (c == '$' && next == '&') {
            buffer_add(out, SPAN("${0}"));
            used = 2;
        } else if (span_starts_with(rest, SPAN("$+{"))) {
            buffer_add_char(out, '$');
            used = 2;
        } else if (c == '$' && !is_digit(next) && next != '{') {
            if (is_word_char(next))
                return "Perl variables are not expanded; let the shell fill in the value";
            buffer_add(out, SPAN("$$"));
        } else {
            buffer_add(out, (struct span){ rest.data, used });
        }
        rest = span_after(rest, used);
    }
    return NULL;
}

static const char *read_flags(struct regex *regex, struct span flags, uint32_t *options)
{
    static const char letters[] = "imsxo";
    static const uint32_t meanings[] = { PCRE2_CASELESS, PCRE2_MULTILINE, PCRE2_DOTALL,
                                         PCRE2_EXTENDED, 0 };

    for (size_t i = 0; i < flags.size; i++) {
        const char *letter = memchr(letters, flags.data[i], COUNT_OF(meanings));
        if (letter)
            *options |= meanings[letter - letters];
        else if (flags.data[i] == 'g')
            regex->substitute_options |= PCRE2_SUBSTITUTE_GLOBAL;
        else if (flags.data[i] == 'e')
            return "the flag e asks to run code, which covfold never does";
        else
            return "only the flags g, i, m, o, s and x may follow the replacement";
    }
    return NULL;
}

struct regex *regex_compile_substitution(struct diag *diag, const char *origin,
                                         struct span expression)
{
    struct regex *regex = regex_new(diag, origin, expression);
    struct span rest = span_trim(expression), pattern = { 0 }, replacement = { 0 };
    uint32_t options = 0;
    char opening;

    regex->substitute_options =
        PCRE2_SUBSTITUTE_EXTENDED | PCRE2_SUBSTITUTE_UNSET_EMPTY | PCRE2_SUBSTITUTE_UNKNOWN_UNSET;
    bool well_formed = span_take_char(&rest, 's') && take_opening(&rest, &opening) &&
                       take_delimited(&rest, opening, &pattern) &&
                       (closing_delimiter(opening) == opening || take_opening(&rest, &opening)) &&
                       take_delimited(&rest, opening, &replacement);
    const char *fault =
        well_formed ? read_flags(regex, rest, &options) : "expected s/PATTERN/REPLACEMENT/";
    if (!fault)
        fault = translate_replacement(&regex->replacement, replacement);
    if (!fault)
        return compile(regex, pattern, options);
    diag_fail(diag, NOWHERE, "%s: %s", regex->origin, fault);
    regex_free(regex);
    return NULL;
}

bool regex_matches(const struct regex *regex, struct span text)
{
    pcre2_match_data *match = must_allocate(pcre2_match_data_create(1, NULL));
    PCRE2_SPTR subject = (PCRE2_SPTR)(text.data ? text.data : "");

    int result = pcre2_match(regex->code, subject, text.size, 0, 0, match, regex->limits);
    if (result == PCRE2_ERROR_JIT_STACKLIMIT)
        result =
            pcre2_match(regex->code, subject, text.size, 0, PCRE2_NO_JIT, match, regex->limits);
    pcre2_match_data_free(match);
    if (result < PCRE2_ERROR_NOMATCH)
        report(regex, "the pattern takes too much work", result);
    return result >= 0;
}

bool regex_substitute(const struct regex *regex, struct buffer *text)
{
    struct span subject = buffer_span(text), replacement = buffer_span(&regex->replacement);
    struct buffer changed = { 0 };
    int result = PCRE2_ERROR_NOMEMORY;

    for (size_t room = 1024; result == PCRE2_ERROR_NOMEMORY && room <= LONGEST_RESULT; room *= 4) {
        PCRE2_SIZE size = room;
        result = pcre2_substitute(regex->code, (PCRE2_SPTR)subject.data, subject.size, 0,
                                  regex->substitute_options, NULL, regex->limits,
                                  (PCRE2_SPTR)replacement.data, replacement.size,
                                  (PCRE2_UCHAR *)buffer_room(&changed, room), &size);
        changed.size = result > 0 ? size : 0;
    }
    if (result < 0)
        report(regex, "cannot substitute", result);
    if (result > 0) {
        text->size = 0;
        buffer_add(text, buffer_span(&changed));
    }
    buffer_free(&changed);
    return result > 0;
}
