/* token_rule.h - how the table of languages describes a comment or a literal to the lexer. */
#pragma once

enum rule_form {
    FORM_QUOTED,     /* up to `close`, or else the end of the line */
    FORM_CHARACTER,  /* one character or escape; a lone ' is a lifetime, a prime or an attribute */
    FORM_REGEX,      /* where a value may start, and / is no division */
    FORM_ANY_QUOTES, /* any punctuation mark opens it, as in q{...} and %w(...) */
    FORM_HEREDOC,    /* a word, and the lines from the next one up to that word */
    FORM_DIRECTIVE,  /* a word */
    FORM_CODE,       /* no token: it keeps later rules from `open`, and from a byte it escapes */
};

enum rule_flag {
    RULE_COMMENT = 1 << 0,     /* else a literal */
    RULE_MULTILINE = 1 << 1,   /* else it ends with the line at the latest */
    RULE_NESTS = 1 << 2,       /* each `open` within it needs a `close` */
    RULE_ESCAPES = 1 << 3,     /* a backslash hides the next byte */
    RULE_DOUBLES = 1 << 4,     /* a doubled `close` is part of it */
    RULE_SPLICES = 1 << 5,     /* a backslash joins the next line on, anywhere */
    RULE_TWO_PARTS = 1 << 6,   /* s/from/to/ */
    RULE_COLUMN_1 = 1 << 7,    /* `open` and `close` count only at the start of a line */
    RULE_AFTER_SPACE = 1 << 8, /* `open` counts only there, or after white space or `after` */
    RULE_NO_SUFFIX = 1 << 9,   /* `open` does not count at the end of a name */
    RULE_NO_DIGITS = 1 << 10,  /* nor within a number, as in 1'000 */
    RULE_NO_WORD = 1 << 11,    /* nor right after a word, as in don't */
};

/* The first rule that fits is taken. A NULL `open` ends a list. */
struct token_rule {
    const char *open, *close;
    unsigned flags;
    enum rule_form form;
    const char *prefixes; /* if set, the word before `open` is one of these, each between spaces */
    const char *after;    /* bytes that do for white space */
    const char *code;     /* opens code within the literal, up to the matching bracket */
    /* If `fence_end` is set, a run of `fence` (or of anything, if that is 0) up to it follows
     * `open`, and comes again after the first byte of `close`: R"x(...)x", [==[...]==] */
    char fence, fence_end;
};
