#include "covfold/base/name.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { WORTH_A_HINT = 64 /* members */ };

struct name name_key(struct span text)
{
    return (struct name){ text.data, (uint32_t)text.size,
                          (uint32_t)XXH3_64bits(text.data, text.size) };
}

/* They follow the slots, and spare a search from visiting the names that it passes. */
static uint32_t *hashes_of(const struct name_set *set)
{
    return (uint32_t *)(set->slots + set->capacity);
}

static uint32_t first_slot(const struct name_set *set, uint32_t hash)
{
    return (uint32_t)((uint64_t)hash * set->capacity >> 32);
}

static uint32_t next_slot(const struct name_set *set, uint32_t at)
{
    return at + 1 < set->capacity ? at + 1 : 0;
}

void *name_set_find(const struct name_set *set, const struct name *key)
{
    if (set->count == 0)
        return NULL;
    for (uint32_t at = first_slot(set, key->hash);; at = next_slot(set, at)) {
        struct name *name = set->slots[at];
        if (!name ||
            (hashes_of(set)[at] == key->hash && span_equal(name_span(name), name_span(key))))
            return name;
    }
}

void name_set_prefetch_slot(const struct name_set *set, const struct name *key)
{
    if (set->count < WORTH_A_HINT)
        return;
    __builtin_prefetch(set->slots + first_slot(set, key->hash));
    __builtin_prefetch(hashes_of(set) + first_slot(set, key->hash));
}

void name_set_prefetch_member(const struct name_set *set, const struct name *key)
{
    if (set->count < WORTH_A_HINT)
        return;
    uint32_t at = first_slot(set, key->hash);

    while (set->slots[at] && hashes_of(set)[at] != key->hash)
        at = next_slot(set, at);
    if (set->slots[at])
        prefetch(set->slots[at], sizeof *key + key->size + CACHE_LINE);
}

static void place(struct name_set *set, struct name *name, uint32_t hash)
{
    uint32_t at = first_slot(set, hash);

    while (set->slots[at])
        at = next_slot(set, at);
    set->slots[at] = name;
    hashes_of(set)[at] = hash;
    set->count++;
}

/* At most three quarters are filled. */
static size_t slots_for(size_t count)
{
    return count + count / 3 + 1;
}

void name_set_reserve(struct name_set *set, size_t count)
{
    if (slots_for(count) <= set->capacity)
        return;
    if (slots_for(count) > UINT32_MAX)
        out_of_memory();
    struct name_set larger = { .capacity = (uint32_t)slots_for(count) };
    larger.slots = xcalloc(larger.capacity, sizeof *set->slots + sizeof(uint32_t));
    for (uint32_t i = 0; i < set->capacity; i++)
        if (set->slots[i])
            place(&larger, set->slots[i], hashes_of(set)[i]);
    free(set->slots);
    *set = larger;
}

void name_set_add(struct name_set *set, struct name *name)
{
    assert(name->hash == name_key(name_span(name)).hash && !name_set_find(set, name));
    if (slots_for(set->count + 1) > set->capacity)
        name_set_reserve(set, 2 * (size_t)set->count + 1);
    place(set, name, name->hash);
}

void *name_intern_key(struct name_set *set, struct arena *arena, struct name key, size_t size,
                      bool *is_new)
{
    struct name *name = name_set_find(set, &key);

    assert(size >= sizeof *name);
    if (is_new)
        *is_new = !name;
    if (!name) {
        name = memset(arena_alloc(arena, size + key.size + 1), 0, size);
        name_init(name, key, (char *)name + size);
        name_set_add(set, name);
    }
    return name;
}

void *name_set_next(const struct name_set *set, uint32_t *cursor)
{
    struct name *member = NULL;

    while (!member && *cursor < set->capacity)
        member = set->slots[(*cursor)++];
    return member;
}

void name_set_free(struct name_set *set)
{
    free(set->slots);
    *set = (struct name_set){ 0 };
}
