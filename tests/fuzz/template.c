/* The site's templates. */
#include "../../src/write/site/markup/template.h"

#include "../../src/write/site/markup/values.h"
#include "fuzz.h"

#define VALUE_NAME(name) #name,

static void fill_nothing(struct page *page, const void *items, size_t index)
{
    (void)page, (void)items, (void)index;
}

static void drain_nothing(struct page *page)
{
    (void)page;
}

static void fuzz(struct span input, const struct runtime *rt)
{
    static const char *const names[] = { TEMPLATE_VALUES(VALUE_NAME) NULL };
    struct template_files files = { .diag = rt->diag };
    struct program program = { 0 };
    struct value values[VALUE_COUNT] = { 0 };
    struct buffer page = { 0 };
    char text[] = "-1234 text";

    /* Each value is empty, a text or a list; which one varies with the input. */
    for (size_t i = 0; i < VALUE_COUNT; i++) {
        if ((i + input.size) % 3 == 1)
            values[i].text = (struct buffer){ text, strlen(text), sizeof text };
        if ((i + input.size) % 3 == 2)
            values[i].list = (struct list){ .count = 1, .fill = fill_nothing };
    }
    if (template_compile(&program, &files, names, "input", input))
        template_render(&program, &(struct rendering){ values, &(struct scopes){ 0 }, &page, NULL,
                                                       drain_nothing });
    else
        assert(diag_stopped(rt->diag));
    buffer_free(&page);
    template_free(&program);
    arena_free(&files.arena);
}
