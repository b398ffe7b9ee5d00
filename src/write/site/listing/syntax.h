/* syntax.h - colours source text: <i> for comments, <q> for strings and <b> for keywords. */
#pragma once

#include "covfold/base/buffer.h"
#include "covfold/source/complexity.h"
#include "covfold/source/lexer.h"

/* The keywords of all languages. Safe on any thread. */
struct syntax;

struct syntax *syntax_new(void);
void syntax_free(struct syntax *syntax);

/* The state of one file. A copy goes on by itself. */
struct highlighter {
    const struct keywords *keywords; /* may be NULL */
    struct decision_scan *decisions;
    struct lexer lexer;
    struct token token;      /* the last that it gave */
    const char *plain_until; /* from the last that was written, no byte needs escaping up to here */
};

/* Borrows `source`, which is a padded_span(). Starts `decisions`, and shows it the code that is
 * coloured, which saves lexing it again. */
struct highlighter highlighter_start(const struct syntax *syntax, struct span path,
                                     struct span source, struct decision_scan *decisions);
/* Appends a line of that source, later than the last one, as HTML. No tag is left open. */
void highlighter_add_line(struct highlighter *h, struct buffer *out, struct span line);
