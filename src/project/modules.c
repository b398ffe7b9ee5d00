#include "modules.h"

#include "covfold/base/path.h"
#include "covfold/source/languages.h"

struct module_list {
    struct disk *disk;
    const struct module *first, **end;
    const struct disk_node *home; /* of those that are added next */
};

bool is_module_path(struct span path)
{
    return language_has(language_of(path), LANGUAGE_PACKAGES);
}

static void add_module(struct module_list *list, struct span prefix, struct disk_node *directory)
{
    if (!directory || !directory->is_directory)
        return;
    struct module *module = arena_alloc(&list->disk->arena, sizeof *module);
    *module = (struct module){ span_of(arena_copy(&list->disk->arena, prefix)), directory,
                               list->home, NULL };
    *list->end = module;
    list->end = &module->next;
}

/* Takes a word of go.mod, which may be in quotes or parentheses, or before a comment. */
static struct span take_go_word(struct span *rest)
{
    while (rest->size > 0 && strchr(" \t\"`(", rest->data[0]))
        *rest = span_after(*rest, 1);
    struct span word = { rest->data, 0 };
    while (rest->size > 0 && !strchr(" \t\"`()", rest->data[0]) &&
           !span_starts_with(*rest, SPAN("//"))) {
        *rest = span_after(*rest, 1);
        word.size++;
    }
    return word;
}

static struct span go_module_path(struct span text)
{
    bool is_next = false;

    for (struct span line; span_take_line(&text, &line);) {
        struct span word = take_go_word(&line);
        if (!is_next && span_equal(word, SPAN("module"))) {
            is_next = true;
            word = take_go_word(&line);
        }
        if (is_next && word.size > 0)
            return word;
    }
    return SPAN("");
}

static void add_go_module(struct module_list *list, const struct sources *sources,
                          struct disk_node *directory)
{
    const struct disk_node *manifest = disk_find_file(list->disk, directory, SPAN("go.mod"));
    struct buffer text = { 0 };

    if (manifest && !sources_read_manifest(sources, manifest->path, &text)) {
        char *prefix = xformat("%.*s/", SPAN_ARG(go_module_path(buffer_span(&text))));
        add_module(list, span_of(prefix), directory);
        free(prefix);
    }
    buffer_free(&text);
}

/* Maven and Gradle have src/SET/LANGUAGE, of which "main" is what gets measured. Ant has src. */
static void add_jvm_modules(struct module_list *list, struct disk_node *directory)
{
    static const char *const folders[] = { "java", "kotlin", "scala", "groovy" };
    struct disk_node *src = disk_find(list->disk, directory, SPAN("src"));
    disk_node_list sets = { 0 };

    if (!src)
        return;
    struct disk_node *main_set = disk_find(list->disk, src, SPAN("main"));
    if (main_set)
        VEC_PUSH(sets, main_set);
    disk_list_directories(list->disk, src, &sets);
    for (size_t i = 0; i < sets.count; i++)
        for (size_t k = 0; k < COUNT_OF(folders); k++)
            add_module(list, SPAN(""), disk_find(list->disk, sets.items[i], span_of(folders[k])));
    add_module(list, SPAN(""), src);
    free(sets.items);
}

const struct module *modules_above(struct disk *disk, const struct sources *sources,
                                   struct disk_node *directory)
{
    struct module_list list = { .disk = disk, .end = &list.first };

    for (;; directory = directory->parent) {
        list.home = directory;
        add_go_module(&list, sources, directory);
        add_jvm_modules(&list, directory);
        if (directory == directory->parent)
            return list.first;
    }
}

/* A module holds no other among its sources or its output. */
static bool visit_directory(void *context, struct disk_node *directory)
{
    static const char *const others[] = { "src", "target", "build" };
    struct module_list *list = context;

    for (size_t i = 0; list->home && i < COUNT_OF(others); i++)
        if (span_equal(path_base_name(span_of(directory->path)), span_of(others[i])))
            return false;
    list->home = directory;
    add_jvm_modules(list, directory);
    return true;
}

const struct module *modules_below(struct disk *disk, struct disk_node *top)
{
    struct module_list list = { .disk = disk, .end = &list.first };

    disk_walk(disk, top, visit_directory, &list);
    return list.first;
}

bool module_is_called(const struct module *module, const char *name)
{
    struct span own = path_base_name(span_of(module->home->path)), told = span_of(name);

    return own.size > 0 && span_ends_with(told, own) &&
           (told.size == own.size || !is_word_char(name[told.size - own.size - 1]));
}

bool module_has_file(struct disk *disk, const struct module *module, struct span *path)
{
    bool is_go = span_ends_with(*path, SPAN(".go"));

    if (is_go != (module->prefix.size > 0) || !span_take_prefix(path, module->prefix))
        return false;
    /* Kotlin's custom is to have no directories for the package that all its files share. */
    for (struct span name; !disk_find_file(disk, module->directory, *path);)
        if (!span_ends_with(*path, SPAN(".kt")) || !span_take_field(path, '/', &name))
            return false;
    return true;
}

const struct module *modules_find(struct disk *disk, const struct module *modules,
                                  struct span *path)
{
    for (const struct module *module = modules; module; module = module->next) {
        struct span rest = *path;

        if (module_has_file(disk, module, &rest)) {
            *path = rest;
            return module;
        }
    }
    return NULL;
}
