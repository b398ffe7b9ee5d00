#include "covfold/base/memory.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#ifdef HAVE_MALLOPT
#include <malloc.h>
#endif

#include "covfold/base/buffer.h"

enum { ALIGNMENT = 8, SMALLEST_BLOCK = 256, LARGEST_BLOCK = 256 << 10, CLEANUP_SECONDS = 10 };

struct arena_block {
    struct arena_block *older;
    char bytes[];
};

void abandon_run(void)
{
    kill(getpid(), ABANDON_SIGNAL);
    sleep(CLEANUP_SECONDS); /* The thread that cleans up exits first, unless it is this one. */
    _exit(EXIT_FAILURE);
}

void out_of_memory(void)
{
    fputs("covfold: error: out of memory\n", stderr);
    abandon_run();
}

void *must_allocate(void *allocation)
{
    if (!allocation)
        out_of_memory();
    return allocation;
}

void *xmalloc(size_t size)
{
    return must_allocate(malloc(MAX(size, 1)));
}

void *xcalloc(size_t count, size_t size)
{
    return must_allocate(calloc(MAX(count, 1), MAX(size, 1)));
}

void *xrealloc(void *old, size_t size)
{
    return must_allocate(realloc(old, MAX(size, 1)));
}

void *xreallocarray(void *old, size_t count, size_t size)
{
    size_t bytes;

    if (__builtin_mul_overflow(count, size, &bytes))
        out_of_memory();
    return xrealloc(old, bytes);
}

#if defined(HAVE_MALLOPT) && defined(MADV_HUGEPAGE)

/* One heap of glibc holds two steps. */
enum { HUGE_PAGE = 2 << 20, WORTH_A_HINT = 4 * HUGE_PAGE, STEP = 15 * HUGE_PAGE, STEPS = 2 };

void memory_prepare(size_t size)
{
    if (size < WORTH_A_HINT)
        return;
    mallopt(M_MMAP_THRESHOLD, STEP + HUGE_PAGE);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
}

/* Taking memory from the system 4 kB at a time costs more than filling it. So this grows the
 * thread's heap at once, asks for huge pages there, and leaves it to malloc() untouched. */
void memory_expect(size_t size)
{
    char *blocks[STEPS] = { 0 };

    if (size < WORTH_A_HINT)
        return;
    for (size_t i = 0; i < STEPS && size > i * STEP; i++) {
        size_t step = MIN(size - i * STEP, STEP);
        blocks[i] = malloc(step);
        if (blocks[i])
            madvise(blocks[i] - (uintptr_t)blocks[i] % (size_t)getpagesize(), step, MADV_HUGEPAGE);
    }
    for (size_t i = 0; i < STEPS; i++)
        free(blocks[i]);
}

#else

void memory_prepare(size_t size)
{
    (void)size;
}

void memory_expect(size_t size)
{
    (void)size;
}

#endif

static char *copy_terminated(char *to, struct span text)
{
    if (text.size > 0)
        memcpy(to, text.data, text.size);
    to[text.size] = '\0';
    return to;
}

char *xspandup(struct span text)
{
    return copy_terminated(xmalloc(text.size + 1), text);
}

char *xstrdup(const char *text)
{
    return xspandup(span_of(text));
}

char *xformat(const char *format, ...)
{
    struct buffer text = { 0 };
    va_list values;

    va_start(values, format);
    buffer_vformat(&text, format, values);
    va_end(values);
    return buffer_string(&text);
}

void *vec_grow(void *items, size_t *capacity, size_t item_size)
{
    *capacity += *capacity / 2 + 4;
    return xreallocarray(items, *capacity, item_size);
}

void arena_reserve(struct arena *arena, size_t size)
{
    if (arena->room - arena->used >= size)
        return;
    struct arena_block *block = xmalloc(sizeof *block + size);
    block->older = arena->newest;
    *arena = (struct arena){ .newest = block, .room = size, .total = arena->total + size };
}

void *arena_alloc(struct arena *arena, size_t size)
{
    size = roundup(MAX(size, 1), ALIGNMENT);
    if (arena->room - arena->used < size) {
        size_t usual = MIN(arena->total / 2 + SMALLEST_BLOCK, LARGEST_BLOCK);
        arena_reserve(arena, MAX(size, usual));
    }
    arena->used += size;
    return arena->newest->bytes + arena->used - size;
}

char *arena_copy(struct arena *arena, struct span text)
{
    return copy_terminated(arena_alloc(arena, text.size + 1), text);
}

static void free_blocks(struct arena_block *block)
{
    while (block) {
        struct arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void arena_clear(struct arena *arena)
{
    if (!arena->newest)
        return;
    free_blocks(arena->newest->older);
    arena->newest->older = NULL;
    arena->used = 0;
}

void arena_free(struct arena *arena)
{
    free_blocks(arena->newest);
    *arena = (struct arena){ 0 };
}

void strings_add_span(struct strings *list, struct span text)
{
    VEC_PUSH(*list, xspandup(text));
}

void strings_add(struct strings *list, const char *text)
{
    strings_add_span(list, span_of(text));
}

bool strings_have(const struct strings *list, struct span text)
{
    return span_is_one_of(text, (const char *const *)list->items, list->count);
}

void strings_add_once(struct strings *list, struct span text)
{
    if (!strings_have(list, text))
        strings_add_span(list, text);
}

void strings_add_all(struct strings *list, const struct strings *from)
{
    for (size_t i = 0; i < from->count; i++)
        strings_add(list, from->items[i]);
}

void strings_move(struct strings *list, struct strings *from)
{
    strings_add_all(list, from);
    strings_free(from);
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void strings_sort(struct strings *list)
{
    VEC_SORT(*list, compare_strings);
}

bool strings_equal(const struct strings *a, const struct strings *b)
{
    bool equal = a->count == b->count;

    for (size_t i = 0; equal && i < a->count; i++)
        equal = strcmp(a->items[i], b->items[i]) == 0;
    return equal;
}

void strings_free(struct strings *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct strings){ 0 };
}

void sort_items(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    size_t in_order = 1;

    while (in_order < count &&
           compare((char *)items + (in_order - 1) * size, (char *)items + in_order * size) <= 0)
        in_order++;
    if (in_order < count)
        qsort(items, count, size, compare);
}
