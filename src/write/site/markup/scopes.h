/* scopes.h - the values of a template. What an item of a list sets hides the outer value of that
 * name until the list ends, so that no list can change the page around it. */
#pragma once

#include "covfold/base/buffer.h"
#include "covfold/base/memory.h"

struct page;

/* Sets the values of one item of a list. A list that stands as a plain {{name}} is markup too long
 * to hold at once, and each of its items appends a part of that to the page. */
typedef void fill_fn(struct page *page, const void *items, size_t index);

struct list {
    const void *items;
    size_t count;
    fill_fn *fill;
};

struct value {
    struct buffer text;
    struct list list;
    unsigned depth; /* of the scope that set it */
};

struct hidden_value {
    struct value *place;
    struct value outer;
};

/* All zeros is the page's own scope. */
struct scopes {
    unsigned depth;
    VEC(struct hidden_value) stack; /* those past `hidden` only keep a buffer for the next */
    size_t hidden;
};

static inline void scope_begin(struct scopes *scopes)
{
    scopes->depth++;
}

/* Brings back what the innermost scope has hidden. */
void scope_end(struct scopes *scopes);
void scope_hide(struct scopes *scopes, struct value *value);

/* Call it before changing a value. One of an outer scope is set aside, and starts empty. */
static inline struct value *scope_claim(struct scopes *scopes, struct value *value)
{
    if (value->depth != scopes->depth)
        scope_hide(scopes, value);
    return value;
}

void scopes_free(struct scopes *scopes);
