#include "covfold/model/name.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct name name_key(struct span text)
{
    return (struct name){ text.data, (uint32_t)text.size,
                          (uint32_t)XXH3_64bits(text.data, text.size) };
}

struct name *name_set_find(const struct name_set *set, const struct name *key)
{
    if (set->count == 0)
        return NULL;
    for (uint32_t at = key->hash;; at++) {
        struct name *name = set->slots[at & (set->capacity - 1)];
        if (!name || (name->hash == key->hash && span_equal(name_span(name), name_span(key))))
            return name;
    }
}

static void place(struct name_set *set, struct name *name)
{
    uint32_t at = name->hash;

    while (set->slots[at & (set->capacity - 1)])
        at++;
    set->slots[at & (set->capacity - 1)] = name;
    set->count++;
}

void name_set_add(struct name_set *set, struct name *name)
{
    if (set->count >= set->capacity - set->capacity / 4) {
        struct name_set larger = { .capacity = MAX(4, set->capacity * 2) };
        larger.slots = xcalloc(larger.capacity, sizeof(struct name *));
        for (uint32_t i = 0; i < set->capacity; i++)
            if (set->slots[i])
                place(&larger, set->slots[i]);
        free(set->slots);
        *set = larger;
    }
    place(set, name);
}

void name_set_free(struct name_set *set)
{
    free(set->slots);
    *set = (struct name_set){ 0 };
}
