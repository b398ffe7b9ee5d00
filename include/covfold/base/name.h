/* name.h - strings that are stored once, and sets that find them. */
#pragma once

#include "covfold/base/memory.h"

/* Any bytes, with a NUL after them. */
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

/* Makes `name` a copy of `key`, with its text in `storage`, which has room for a NUL too. */
static inline void name_init(struct name *name, struct name key, char *storage)
{
    if (key.size > 0)
        memcpy(storage, key.text, key.size);
    storage[key.size] = '\0';
    *name = (struct name){ storage, key.size, key.hash };
}

static inline struct name *name_copy(struct arena *arena, const struct name *key)
{
    struct name *name = arena_alloc(arena, sizeof *name + key->size + 1);

    name_init(name, *key, (char *)(name + 1));
    return name;
}

/* Holds pointers, so a struct that begins with a name can be found by it. All zeros is empty. */
struct name_set {
    struct name **slots;
    uint32_t count, capacity;
};

/* The member of that name, or NULL. */
void *name_set_find(const struct name_set *set, const struct name *key);

static inline void *name_set_get(const struct name_set *set, struct span text)
{
    struct name key = name_key(text);

    return name_set_find(set, &key);
}

/* Hints that `key` will soon be looked up. The second should come some time after the first. */
void name_set_prefetch_slot(const struct name_set *set, const struct name *key);
void name_set_prefetch_member(const struct name_set *set, const struct name *key);

/* As name_set_find(), but a missing member is added: `size` bytes of `arena`, all zeros but for the
 * copy of the name that they begin with. `is_new`, unless NULL, tells which it was. */
__attribute__((returns_nonnull)) void *name_intern_key(struct name_set *set, struct arena *arena,
                                                       struct name key, size_t size, bool *is_new);

static inline void *name_intern(struct name_set *set, struct arena *arena, struct span text,
                                size_t size, bool *is_new)
{
    return name_intern_key(set, arena, name_key(text), size, is_new);
}

/* For a set of plain names. Returns whether `text` was not in it yet. */
static inline bool name_set_claim(struct name_set *set, struct arena *arena, struct span text)
{
    bool is_new;

    name_intern(set, arena, text, sizeof(struct name), &is_new);
    return is_new;
}

/* Gives each member in turn, in no order, and then NULL. `*cursor` starts at 0. */
void *name_set_next(const struct name_set *set, uint32_t *cursor);

/* `name` must not be in the set, and must outlive it. */
void name_set_add(struct name_set *set, struct name *name);
/* Makes room for `count` names in all. */
void name_set_reserve(struct name_set *set, size_t count);
void name_set_free(struct name_set *set);
