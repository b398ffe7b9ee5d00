/* name.h - strings that are stored once, and sets that find them. */
#pragma once

#include "covfold/base/memory.h"

/* Any bytes but NUL, with a NUL after them. */
struct name {
    const char *text;
    uint32_t size, hash;
};

static inline struct span name_span(const struct name *name)
{
    return (struct span){ name->text, name->size };
}

/* A key to look `text` up by. It borrows the bytes, so no NUL need follow them. */
struct name name_key(struct span text);
struct name *name_copy(struct arena *arena, const struct name *key);

/* Holds pointers, so a struct that begins with a name can be found by it. All zeros is empty. */
struct name_set {
    struct name **slots;
    uint32_t count, capacity;
};

struct name *name_set_find(const struct name_set *set, const struct name *key);
/* `name` must not be in the set, and must outlive it. */
void name_set_add(struct name_set *set, struct name *name);
void name_set_free(struct name_set *set);
