/* roles.h - what each line of a source is for, as far as coverage goes. */
#pragma once

#include "covfold/model/line_set.h"
#include "covfold/source/structure.h"

enum role {
    ROLE_NONE,        /* blank, a comment or a docstring */
    ROLE_FILLER,      /* only closes or joins statements, as "});" and "else" do */
    ROLE_DECLARATION, /* has nothing to run: a prototype, a type, an import, an #if */
    ROLE_HEAD,        /* leads into the lines up to its `reach` */
    ROLE_STATEMENT,   /* runs, or defines a value or a macro */
};

struct line_role {
    enum role role;
    uint32_t first;    /* of its statement; "} else if" and "} catch" start their own */
    uint32_t reach;    /* the last line of that statement, with any body */
    uint32_t function; /* 1 + the index of the innermost that holds it, or 0 */
};

/* Only languages with braces have these. */
struct function_text {
    struct line_range lines; /* that its counts would be on */
    bool is_constexpr;       /* it may run only in the compiler */
};

struct roles {
    struct outline outline;
    struct structure structure;
    struct line_role *lines; /* by number, from 1 to the outline's count */
    VEC(struct function_text) functions;
};

/* Borrows `source`. Without a language, each line that is not blank is a statement. */
struct roles roles_of(const struct language *language, struct span source);
void roles_free(struct roles *roles);

/* Whether a tool need not list a file in this language, if it has only declarations. */
static inline bool may_only_declare(const struct language *language)
{
    return language_has(language, LANGUAGE_HEADER) ||
           (language_has(language, LANGUAGE_BRACES) && !language_has(language, LANGUAGE_C_FAMILY));
}

/* The lines that comments such as "pragma: no cover" ask the measuring tools to leave out. */
struct line_set roles_waived_lines(const struct roles *roles);
