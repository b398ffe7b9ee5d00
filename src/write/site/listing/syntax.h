/* syntax.h - colours source text: <i> for comments, <q> for strings and <b> for keywords. */
#pragma once

#include "covfold/base/buffer.h"

/* The tables of all languages. Safe on any thread. */
struct syntax;

struct syntax *syntax_new(void);
void syntax_free(struct syntax *syntax);

enum { MAX_CLOSER = 24 };

/* The state of one file. */
struct lexer {
    const struct grammar *grammar; /* NULL leaves the text plain */
    char tag;                      /* of the token that goes on from the last line, or 0 */
    bool escapes;                  /* whether a backslash in it hides the next byte */
    char closer[MAX_CLOSER];       /* what ends it */
};

struct lexer lexer_for(const struct syntax *syntax, struct span path);
/* Appends the next line, which has been through html_add_source() and is part of a
 * padded_span(). No tag is left open. */
void lexer_add_line(struct lexer *lexer, struct buffer *out, struct span line);
