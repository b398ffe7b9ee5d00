#include "modules.h"

#include "covfold/source/languages.h"

struct list {
    struct name key;
    const struct module_link *first;
};

void modules_free(struct modules *modules)
{
    name_set_free(&modules->lists);
    arena_free(&modules->arena);
    buffer_free(&modules->key);
    buffer_free(&modules->text);
}

bool is_module_path(struct span path)
{
    return language_has(language_of(path), LANGUAGE_PACKAGES);
}

static struct span bytes_of(struct modules *modules, struct module_key key)
{
    uintptr_t address = (uintptr_t)key.owner;

    buffer_set(&modules->key, (struct span){ (const char *)&address, sizeof address });
    buffer_add_char(&modules->key, key.kind);
    buffer_add(&modules->key, key.name);
    return buffer_span(&modules->key);
}

void modules_add(struct modules *modules, struct module_key key, const void *item)
{
    struct list *list =
        name_intern(&modules->lists, &modules->arena, bytes_of(modules, key), sizeof *list, NULL);
    struct module_link *link = arena_alloc(&modules->arena, sizeof *link);

    *link = (struct module_link){ item, list->first };
    list->first = link;
}

const struct module_link *modules_get(struct modules *modules, struct module_key key)
{
    const struct list *list = name_set_get(&modules->lists, bytes_of(modules, key));

    return list ? list->first : NULL;
}

bool modules_claim(struct modules *modules, struct module_key key)
{
    bool is_new;

    name_intern(&modules->lists, &modules->arena, bytes_of(modules, key), sizeof(struct list),
                &is_new);
    return is_new;
}

const struct module_link *modules_above(struct modules *modules, struct disk_node *start, char kind,
                                        bool (*is_wanted)(struct modules *, struct disk_node *))
{
    struct module_key key = { start, .kind = kind };
    disk_node_list way = { 0 };

    if (!modules_claim(modules, key))
        return modules_get(modules, key);
    VEC_PUSH(way, start);
    for (struct disk_node *at = start; at != at->parent; at = at->parent)
        VEC_PUSH(way, at->parent);
    for (struct disk_node *at = modules->top; !disk_node_is_within(start, at); at = at->parent)
        VEC_PUSH(way, at);
    while (way.count-- > 0)
        if (is_wanted(modules, way.items[way.count]))
            modules_add(modules, key, way.items[way.count]);
    free(way.items);
    return modules_get(modules, key);
}

void module_query_try(struct modules *modules, struct module_query *query,
                      struct disk_node *directory, struct span rest)
{
    struct disk_node *node = disk_find_file(modules->disk, directory, rest);

    for (size_t i = 0; node && i < query->found.count; i++)
        if (query->found.items[i].node == node)
            return;
    if (node)
        VEC_PUSH(query->found, (struct module_file){ node, directory, rest.size });
}
