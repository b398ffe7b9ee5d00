#include "covfold/project/root_index.h"

#include <dirent.h>

#include "covfold/base/buffer.h"

struct node {
    struct name path; /* empty for the directories themselves; otherwise it begins with '/' */
    root_list roots;
    bool is_listed;
};

static struct node *node_at(struct root_index *index, struct span path)
{
    return name_intern(&index->paths, &index->arena, path, sizeof(struct node), NULL);
}

static void list_children(struct root_index *index, struct node *node)
{
    struct buffer path = { 0 };

    node->is_listed = true;
    for (size_t i = 0; i < node->roots.count; i++) {
        size_t root = node->roots.items[i];

        path.size = 0;
        buffer_format(&path, "%s%s", index->directories.items[root], node->path.text);
        DIR *directory = opendir(buffer_string(&path));

        for (const struct dirent *entry; directory && (entry = readdir(directory));) {
            path.size = 0;
            buffer_format(&path, "%s/%s", node->path.text, entry->d_name);
            struct node *child = node_at(index, buffer_span(&path));

            VEC_PUSH(child->roots, root);
        }
        if (directory)
            closedir(directory);
    }
    buffer_free(&path);
}

const root_list *root_index_find(struct root_index *index, struct span path)
{
    struct node *node = node_at(index, SPAN(""));
    struct buffer walked = { 0 };

    while (node->roots.count < index->directories.count)
        VEC_PUSH(node->roots, node->roots.count);
    for (struct span name; node && span_take_field(&path, '/', &name);) {
        if (!node->is_listed)
            list_children(index, node);
        buffer_format(&walked, "/%.*s", SPAN_ARG(name));
        node = name_set_get(&index->paths, buffer_span(&walked));
    }
    buffer_free(&walked);
    return node ? &node->roots : NULL;
}

void root_index_free(struct root_index *index)
{
    uint32_t cursor = 0;

    for (struct node *node; (node = name_set_next(&index->paths, &cursor));)
        free(node->roots.items);
    strings_free(&index->directories);
    name_set_free(&index->paths);
    arena_free(&index->arena);
}
