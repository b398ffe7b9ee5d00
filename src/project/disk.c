#include "disk.h"

#include <dirent.h>
#include <strings.h>
#include <sys/stat.h>

#include "covfold/base/path.h"

struct known_name {
    struct name key;        /* the directory's node, as bytes, and then the name */
    struct disk_node *node; /* NULL if it is missing */
    bool is_listed_file;    /* a regular one, which has no node yet */
};

/* A directory is listed when it is asked for yet another name, but a vast one only in part. */
enum { QUESTIONS_BEFORE_LISTING = 3, MOST_LISTED = 1024 };

void disk_free(struct disk *disk)
{
    name_set_free(&disk->names);
    arena_free(&disk->arena);
    buffer_free(&disk->scratch);
}

static struct disk_node *new_node(struct disk *disk, struct disk_node *parent, const char *path,
                                  bool is_directory)
{
    struct disk_node *node = arena_alloc(&disk->arena, sizeof *node);

    *node = (struct disk_node){ .path = arena_copy(&disk->arena, span_of(path)),
                                .parent = parent ? parent : node,
                                .is_directory = is_directory };
    return node;
}

/* The first by bytes, or NULL. The caller frees it. */
static char *name_in_any_case(const struct disk_node *directory, const char *name)
{
    DIR *listing = opendir(directory->path);
    char *found = NULL;

    if (!listing)
        return NULL;
    for (const struct dirent *item; (item = readdir(listing));)
        if (strcasecmp(item->d_name, name) == 0 && (!found || strcmp(item->d_name, found) < 0)) {
            free(found);
            found = xstrdup(item->d_name);
        }
    closedir(listing);
    return found;
}

/* NOLINTBEGIN(misc-no-recursion): a link's real path has no links, so this goes one level deep. */

static struct disk_node *ask_system(struct disk *disk, struct disk_node *directory,
                                    struct span name, bool is_listed_file)
{
    struct buffer path = { 0 };
    struct disk_node *node = NULL;
    struct stat status = { .st_mode = S_IFREG };

    buffer_add_string(&path, directory == disk->root ? "" : directory->path);
    buffer_add_char(&path, '/');
    buffer_add(&path, name);
    bool exists = is_listed_file || lstat(buffer_string(&path), &status) == 0;

    if (exists && S_ISLNK(status.st_mode)) {
        char *real = realpath(buffer_string(&path), NULL);
        node = real ? disk_find(disk, NULL, span_of(real)) : NULL;
        free(real);
    } else if (exists) {
        node = new_node(disk, directory, buffer_string(&path), S_ISDIR(status.st_mode));
    } else if (disk->any_case) {
        char *other = name_in_any_case(directory, span_end(buffer_span(&path)) - name.size);
        node = other && !span_equal(span_of(other), name)
                   ? disk_find(disk, directory, span_of(other))
                   : NULL;
        free(other);
    }
    buffer_free(&path);
    return node;
}

/* Sets `is_new` if it has had to be added. */
static struct known_name *know(struct disk *disk, const struct disk_node *directory,
                               struct span name, bool *is_new)
{
    uintptr_t address = (uintptr_t)directory;

    buffer_set(&disk->scratch, (struct span){ (const char *)&address, sizeof address });
    buffer_add(&disk->scratch, name);
    return name_intern(&disk->names, &disk->arena, buffer_span(&disk->scratch),
                       sizeof(struct known_name), is_new);
}

/* One listing costs as much as asking for a few of its files. */
static void list_files(struct disk *disk, const struct disk_node *directory)
{
    DIR *listing = opendir(directory->path);
    const struct dirent *item;
    bool is_new;

    if (!listing)
        return;
    for (size_t i = 0; i < MOST_LISTED && (item = readdir(listing)); i++) {
        if (item->d_type != DT_REG)
            continue;
        struct known_name *known = know(disk, directory, span_of(item->d_name), &is_new);
        known->is_listed_file |= is_new;
    }
    closedir(listing);
}

static struct disk_node *find_child(struct disk *disk, struct disk_node *directory,
                                    struct span name)
{
    bool is_new;

    if (!directory->is_directory)
        return NULL;
    if (span_equal(name, SPAN(".")))
        return directory;
    if (span_equal(name, SPAN("..")))
        return directory->parent;
    struct known_name *known = know(disk, directory, name, &is_new);

    if (is_new || known->is_listed_file)
        known->node = ask_system(disk, directory, name, known->is_listed_file);
    known->is_listed_file = false;
    if (is_new && ++directory->questions == QUESTIONS_BEFORE_LISTING)
        list_files(disk, directory);
    return known->node;
}

/* Follows as much of `rest` as exists, and returns where that ends. */
static struct disk_node *disk_follow(struct disk *disk, struct disk_node *from, struct span *rest)
{
    if (!disk->root)
        disk->root = new_node(disk, NULL, "/", true);
    if (span_take_char(rest, '/'))
        from = disk->root;
    for (struct span after = *rest, name; span_take_field(&after, '/', &name); *rest = after) {
        struct disk_node *child = find_child(disk, from, name);
        if (!child)
            break;
        from = child;
    }
    return from;
}

struct disk_node *disk_find(struct disk *disk, struct disk_node *from, struct span path)
{
    struct disk_node *last = disk_follow(disk, from, &path);

    return path.size == 0 ? last : NULL;
}

/* NOLINTEND(misc-no-recursion) */

struct disk_node *disk_reach(struct disk *disk, struct disk_node *from, struct span path)
{
    struct disk_node *last = disk_follow(disk, from, &path);

    return last->is_directory ? last : last->parent;
}

struct disk_node *disk_find_file(struct disk *disk, struct disk_node *from, struct span path)
{
    struct disk_node *node = disk_find(disk, from, path);

    return node && !node->is_directory ? node : NULL;
}

void disk_resolve(struct disk *disk, struct disk_node *from, struct span path, struct buffer *out)
{
    out->size = 0;
    if (path_is_absolute(path) && path.data[0] != '/') {
        buffer_add(out, path);
        return;
    }
    struct disk_node *last = disk_follow(disk, from, &path);
    buffer_add_string(out, last->path);
    if (path.size > 0 && last != disk->root)
        buffer_add_char(out, '/');
    buffer_add(out, path);
}

static int may_be_directory(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && entry->d_type != DT_REG;
}

static void disk_list_directories(struct disk *disk, struct disk_node *directory,
                                  disk_node_list *found)
{
    struct dirent **names = NULL;
    int count = scandir(directory->path, &names, may_be_directory, alphasort);

    for (int i = 0; i < count; i++) {
        struct disk_node *child = find_child(disk, directory, span_of(names[i]->d_name));
        if (child && child->is_directory)
            VEC_PUSH(*found, child);
        free(names[i]);
    }
    free(names);
}

void disk_node_list_add(disk_node_list *list, struct disk_node *node)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == node)
            return;
    VEC_PUSH(*list, node);
}

void disk_walk(struct disk *disk, struct disk_node *top,
               bool (*visit)(void *context, struct disk_node *directory), void *context)
{
    disk_node_list queue = { 0 }, children = { 0 };

    VEC_PUSH(queue, top);
    for (size_t i = 0; i < MIN(queue.count, MOST_WALKED_DIRECTORIES); i++) {
        children.count = 0;
        if (visit(context, queue.items[i]))
            disk_list_directories(disk, queue.items[i], &children);
        /* A child with another parent is a link. */
        for (size_t k = 0; k < children.count; k++)
            if (children.items[k]->parent == queue.items[i] &&
                !span_ends_with(span_of(children.items[k]->path), SPAN("/node_modules")))
                VEC_PUSH(queue, children.items[k]);
    }
    free(queue.items);
    free(children.items);
}

bool disk_node_is_within(const struct disk_node *node, const struct disk_node *directory)
{
    while (node != directory && node != node->parent)
        node = node->parent;
    return node == directory;
}
