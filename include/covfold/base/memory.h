/* memory.h - allocation that never returns NULL, growing arrays, and arenas. */
#pragma once

#include <stddef.h>
#include <stdlib.h>
#include <sys/param.h> /* MIN and MAX */

#include "covfold/base/span.h"

/* Has the temporary files removed (see staging.h) and ends the process with status 1. */
_Noreturn void abandon_run(void);
#define ABANDON_SIGNAL SIGUSR2
/* Says so, and abandons the run. */
_Noreturn void out_of_memory(void);

/* Returns `allocation`, which a library made, unless it is NULL. */
__attribute__((returns_nonnull)) void *must_allocate(void *allocation);
__attribute__((returns_nonnull)) void *xmalloc(size_t size);
__attribute__((returns_nonnull)) void *xcalloc(size_t count, size_t size);
__attribute__((returns_nonnull)) void *xrealloc(void *old, size_t size);
__attribute__((returns_nonnull)) void *xreallocarray(void *old, size_t count, size_t size);
__attribute__((returns_nonnull)) char *xstrdup(const char *text);
__attribute__((returns_nonnull)) char *xspandup(struct span text);
__attribute__((returns_nonnull)) PRINTF_LIKE(1, 2) char *xformat(const char *format, ...);

/* Sets malloc() up, for the whole process, for threads that will each expect `size`. Call it
 * before they start. */
void memory_prepare(size_t size);
/* A hint that this thread is about to allocate so much in small pieces, and to keep it. */
void memory_expect(size_t size);

/* A hint that these bytes will soon be read. They need not all exist. */
static ALWAYS_INLINE void prefetch(const void *start, size_t size)
{
    for (size_t at = 0; at < size; at += CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
}

/* A growing array. All zeros is an empty one; free(vec.items) ends it. */
#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

__attribute__((returns_nonnull)) void *vec_grow(void *items, size_t *capacity, size_t item_size);

/* Appends a value. `vec` is evaluated more than once, and pointers into it may go stale. */
#define VEC_PUSH(vec, ...)                                                                         \
    do {                                                                                           \
        if ((vec).count == (vec).capacity)                                                         \
            (vec).items = vec_grow((vec).items, &(vec).capacity, sizeof *(vec).items);             \
        (vec).items[(vec).count] = (__VA_ARGS__);                                                  \
        (vec).count++;                                                                             \
    } while (0)

#define VEC_SORT(vec, compare) sort_items((vec).items, (vec).count, sizeof *(vec).items, compare)

/* As qsort(), but quick for items that are in order, as most that come from the model are. */
void sort_items(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

/* Memory that is freed all at once. All zeros is an empty arena. One thread at a time. */
struct arena {
    struct arena_block *newest;
    size_t used, room, total;
};

/* Not zeroed; aligned for pointers and 64-bit numbers. */
__attribute__((returns_nonnull)) void *arena_alloc(struct arena *arena, size_t size);
/* The copy ends with a NUL. */
__attribute__((returns_nonnull)) char *arena_copy(struct arena *arena, struct span text);
/* Makes the next `size` bytes come from one block, with nothing to spare. */
void arena_reserve(struct arena *arena, size_t size);
/* Forgets the contents but keeps a block for reuse. */
void arena_clear(struct arena *arena);
void arena_free(struct arena *arena);

/* A list that owns copies of its strings. All zeros is an empty one. */
struct strings {
    char **items;
    size_t count, capacity;
};

void strings_add(struct strings *list, const char *text);
void strings_add_span(struct strings *list, struct span text);
/* For short lists. The second adds it unless the list has it. */
bool strings_have(const struct strings *list, struct span text);
void strings_add_once(struct strings *list, struct span text);
/* Appends copies of the strings of `from`; the second then empties it. */
void strings_add_all(struct strings *list, const struct strings *from);
void strings_move(struct strings *list, struct strings *from);
void strings_sort(struct strings *list);
bool strings_equal(const struct strings *a, const struct strings *b);
/* Leaves the list empty and usable. */
void strings_free(struct strings *list);
