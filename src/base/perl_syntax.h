/* perl_syntax.h - rewrites what Perl takes, and PCRE2 refuses or reads otherwise. */
#pragma once

#include "covfold/base/buffer.h"

struct perl_substitution {
    struct buffer pattern, replacement; /* in PCRE2's syntax; the caller frees them */
    struct span flags;
};

/* Appends `pattern` in PCRE2's syntax. Returns whether Perl would find a variable in it, if it
 * were part of a program. */
bool perl_translate_pattern(struct buffer *out, struct span pattern);

/* Takes "s/PATTERN/REPLACEMENT/FLAGS", and a ';' after it. Returns NULL, or what is wrong. */
const char *perl_take_substitution(struct span *rest, struct perl_substitution *substitution);
