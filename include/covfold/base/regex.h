/* regex.h - Perl patterns over bytes, with a bound on their work. A compiled one is thread-safe. */
#pragma once

#include "covfold/base/buffer.h"
#include "covfold/base/diag.h"

struct regex;

/* Borrows `diag`, which hears of a bad pattern (and NULL is returned) and later of a match that
 * passes the bound. `origin` names the option or key for those messages. */
struct regex *regex_compile(struct diag *diag, const char *origin, struct span pattern);
/* The same for "s/pattern/replacement/flags" with any delimiter, or several joined by ';'.
 * Nothing is run as code. */
struct regex *regex_compile_substitution(struct diag *diag, const char *origin,
                                         struct span expression);
/* Accepts NULL. */
void regex_free(struct regex *regex);

bool regex_matches(const struct regex *regex, struct span text);
/* If the substitution matches, replaces the contents of `text` and returns true. */
bool regex_substitute(const struct regex *regex, struct buffer *text);
