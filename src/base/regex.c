#include "covfold/base/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "perl_syntax.h"

enum { MATCH_LIMIT = 10000000, HEAP_LIMIT_KB = 64 << 10, LONGEST_RESULT = 1 << 20 };

struct regex {
    struct diag *diag;
    char *origin;
    pcre2_code *code;
    pcre2_match_context *limits;
    struct buffer replacement;
    uint32_t substitute_options;
    struct regex *next; /* the substitution after a ';' */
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
static struct regex *compile(struct regex *regex, struct buffer *pattern, uint32_t options)
{
    int code;
    PCRE2_SIZE offset;

    regex->code = pcre2_compile((PCRE2_SPTR)buffer_string(pattern), pattern->size, options, &code,
                                &offset, NULL);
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
    struct buffer translated = { 0 };

    perl_translate_pattern(&translated, pattern);
    struct regex *regex = compile(regex_new(diag, origin, pattern), &translated, 0);
    buffer_free(&translated);
    return regex;
}

void regex_free(struct regex *regex)
{
    while (regex) {
        struct regex *next = regex->next;

        pcre2_code_free(regex->code);
        pcre2_match_context_free(regex->limits);
        buffer_free(&regex->replacement);
        free(regex->origin);
        free(regex);
        regex = next;
    }
}

static const char *read_flags(struct regex *regex, struct span flags, uint32_t *options)
{
    static const char letters[] = "imnsx";
    static const uint32_t meanings[] = { PCRE2_CASELESS, PCRE2_MULTILINE, PCRE2_NO_AUTO_CAPTURE,
                                         PCRE2_DOTALL, PCRE2_EXTENDED };
    static const char idle_letters[] = "adlopu"; /* paths are bytes, and there is no program */

    for (size_t i = 0; i < flags.size; i++) {
        const char *letter = memchr(letters, flags.data[i], COUNT_OF(meanings));
        if (letter)
            *options |= meanings[letter - letters];
        else if (flags.data[i] == 'g')
            regex->substitute_options |= PCRE2_SUBSTITUTE_GLOBAL;
        else if (flags.data[i] == 'e')
            return "the flag e asks to run code, which covfold never does";
        else if (!span_find(span_of(idle_letters), (struct span){ flags.data + i, 1 }))
            return "only the flags a, d, g, i, l, m, n, o, p, s, u and x may follow the "
                   "replacement";
    }
    return NULL;
}

/* Takes the first substitution of `rest`, which is part of `expression`. */
static struct regex *take_substitution(struct diag *diag, const char *origin,
                                       struct span expression, struct span *rest)
{
    struct regex *regex = regex_new(diag, origin, expression);
    struct perl_substitution parts = { 0 };
    uint32_t options = 0;
    const char *fault = perl_take_substitution(rest, &parts);

    regex->replacement = parts.replacement;
    regex->substitute_options =
        PCRE2_SUBSTITUTE_EXTENDED | PCRE2_SUBSTITUTE_UNSET_EMPTY | PCRE2_SUBSTITUTE_UNKNOWN_UNSET;
    if (!fault)
        fault = read_flags(regex, parts.flags, &options);
    if (fault) {
        diag_fail(diag, NOWHERE, "%s: %s", regex->origin, fault);
        regex_free(regex);
    }
    regex = fault ? NULL : compile(regex, &parts.pattern, options);
    buffer_free(&parts.pattern);
    return regex;
}

struct regex *regex_compile_substitution(struct diag *diag, const char *origin,
                                         struct span expression)
{
    struct span rest = span_trim(expression);
    struct regex *first = NULL, **link = &first;

    while ((*link = take_substitution(diag, origin, expression, &rest))) {
        if (rest.size == 0)
            return first;
        link = &(*link)->next;
    }
    regex_free(first);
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

static bool substitute(const struct regex *regex, struct buffer *text)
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
    if (result > 0)
        buffer_set(text, buffer_span(&changed));
    buffer_free(&changed);
    return result > 0;
}

bool regex_substitute(const struct regex *regex, struct buffer *text)
{
    bool changed = false;

    for (; regex; regex = regex->next)
        changed |= substitute(regex, text);
    return changed;
}
