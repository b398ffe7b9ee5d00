/* lexer.h - finds the comments and literals of a source; all between them is code. It takes linear
 * time. Where it cannot tell, as when a comment is never closed, it gives no comment. */
#pragma once

#include "covfold/source/languages.h"

struct token {
    enum token_kind { TOKEN_NONE, TOKEN_COMMENT, TOKEN_LITERAL, TOKEN_DIRECTIVE } kind;
    struct span text; /* may span lines; of a directive, only as much as "#include" */
};

/* A copy goes on by itself. */
struct lexer {
    const struct token_rule *rules;
    const char *start, *at, *end;
    const char *last_code;  /* the last byte before `code_start` that is no space or comment */
    const char *code_start; /* the end of the last token */
    struct span heredoc;    /* the lines that await the end of this one */
    unsigned depth;         /* of code within literals */
    unsigned shifts;        /* that looked like here-documents */
    char stops[24];         /* brackets, then the first byte of each rule */
};

/* Borrows `text`, which a NUL must follow. A NULL `language` has no tokens. */
struct lexer lexer_start(const struct language *language, struct span text);
/* After the last token, gives an empty TOKEN_NONE at the end of the text. */
struct token lexer_next(struct lexer *lexer);
