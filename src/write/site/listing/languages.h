/* languages.h - just enough about each language to colour its comments, strings and keywords. */
#pragma once

#include <stdbool.h>

enum language_habit {
    HABIT_CHARACTERS = 1,    /* '...' holds one character, so a lone ' is something else */
    HABIT_DIRECTIVES = 2,    /* #word is a keyword */
    HABIT_RAW_STRINGS = 4,   /* R"x(...)x" */
    HABIT_TRIPLE_QUOTES = 8, /* """...""", over several lines */
    HABIT_ANY_CASE = 16,     /* of keywords */
    HABIT_NO_ESCAPES = 32,   /* a backslash in a string is itself */
};

/* How many different bytes may start a language's comments, strings and directives. */
enum { MAX_OPENERS = 4 };

struct language {
    const char *extensions; /* with spaces between them, as are the keywords; NULL ends the list */
    const char *line_comment;
    const char *comment_start, *comment_end; /* may be NULL */
    const char *quotes;                      /* '`' may span lines */
    unsigned habits;
    const char *keywords;
};

extern const struct language languages[];
