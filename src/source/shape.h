/* shape.h - what the code of one statement shows outside its brackets. */
#pragma once

#include "covfold/base/span.h"

struct shape {
    struct span keyword; /* its first word, after any "export", "template <...>" and the like */
    unsigned names;      /* "a::b.c" is one */
    bool is_type;        /* it is the head of a class, a namespace or the like */
    bool has_call;       /* or parameters */
    bool has_value;      /* it assigns, or has another operator that no declaration has */
    bool has_braces;     /* that are not an empty body */
    bool has_lambda;     /* at any depth */
    bool is_namespace;   /* or an `extern "C"` */
    bool is_constexpr, is_static;
};

/* `code` is as an outline has it, with a NUL after it. */
struct shape shape_of(struct span code);
