/* languages.h - the one table of languages: what a file's name says of its text. */
#pragma once

#include "covfold/base/span.h"

enum language_trait {
    LANGUAGE_C_FAMILY = 1 << 0,   /* C, C++, and the languages that extend them */
    LANGUAGE_BYTECODE = 1 << 1,   /* its tools start a method at its first statement */
    LANGUAGE_PACKAGES = 1 << 2,   /* its tools name a file by package or import path */
    LANGUAGE_UNMEASURED = 1 << 3, /* declarations or build rules, which no coverage tool measures */
    LANGUAGE_BRACES = 1 << 4,     /* blocks are in braces */
    LANGUAGE_SEMICOLONS = 1 << 5, /* a line end does not end a statement */
    LANGUAGE_INDENTED = 1 << 6,   /* blocks are indented, and no bracket holds a statement */
    LANGUAGE_ANY_CASE = 1 << 7,   /* of keywords */
    LANGUAGE_EXACT_LINES = 1 << 8, /* its tools never count a comment or a blank line */
    /* The defaults of lcov's c_file_extensions, java_file_extensions and perl_file_extensions. */
    LANGUAGE_LCOV_C = 1 << 9,
    LANGUAGE_LCOV_JAVA = 1 << 10,
    LANGUAGE_LCOV_PERL = 1 << 11,
    LANGUAGE_HEADER = 1 << 12, /* is included, and not compiled by itself */
    LANGUAGE_RUST = 1 << 13,
    LANGUAGE_NESTED_PACKAGES = 1 << 14, /* a file may have several package clauses */
};

struct language {
    const char *extensions; /* each between spaces; NULL ends the table */
    unsigned traits;
    const struct token_rule *rules; /* for the lexer */
    const char *keywords;           /* with spaces between them */
};

extern const struct language languages[];
/* What most languages share, for estimates in one that is unknown. */
extern const struct language likely_language;

/* By the extension, in any letter case. NULL if it is unknown. */
const struct language *language_of(struct span path);

/* Whether it has any of `traits`. Accepts NULL. */
static inline bool language_has(const struct language *language, unsigned traits)
{
    return language && language->traits & traits;
}
