#include "jvm_tree.h"

#include <dirent.h>

#include "covfold/base/path.h"
#include "covfold/source/packages.h"

/* The kinds of list, but for a directory's trees, which have the digits of their extents. */
enum { BY_NAME = 'a', BY_PACKAGE, BY_FOLDERS, CALLED, IS_READ, IS_WALKED };

struct jvm_tree {
    const struct jvm_tree *whole; /* itself, unless it is the modules of one name */
};

/* Maven and Gradle have src/SET/LANGUAGE/PACKAGES, and Ant has src/PACKAGES. */
enum zone { ELSEWHERE, OUTPUT, GENERATED, SRC, SET, BELOW_SET, PACKAGES };

struct folder {
    struct jvm_file place;
    enum zone zone;
    bool is_free; /* it is among sources, so the limit on directories does not count it */
};

struct walk {
    struct modules *modules;
    const struct jvm_tree *tree;
    const struct disk_node *top;
    enum jvm_extent extent;
    VEC(struct folder) queue;
    struct buffer words;
};

/* All but the first are files. */
static const char *const module_signs[] = { "src",          "pom.xml",
                                            "build.gradle", "build.gradle.kts",
                                            "build.sbt",    "build.xml" };

void add_words(struct buffer *out, struct span text)
{
    bool in_word = false, after_small = false;

    for (const char *at = text.data; at < span_end(text); at++) {
        bool is_capital = *at >= 'A' && *at <= 'Z';
        bool is_part = (is_word_char(*at) && *at != '_') || *at & 0x80;

        if (in_word && (!is_part || (is_capital && after_small)))
            buffer_add_char(out, ' ');
        if (is_part)
            buffer_add_char(out, (char)(is_capital ? *at | ' ' : *at));
        in_word = is_part;
        after_small = !is_capital;
    }
    if (in_word)
        buffer_add_char(out, ' ');
}

bool is_jvm_module(struct modules *modules, struct disk_node *directory)
{
    for (size_t i = 0; i < COUNT_OF(module_signs); i++)
        if (disk_find(modules->disk, directory, span_of(module_signs[i])))
            return true;
    return false;
}

/* The names of modules. */

/* The first, but for the parent's. */
static struct span artifact_id(struct span pom)
{
    struct span tag = SPAN("<artifactId>"), id = SPAN("");
    const char *at = span_find(pom, tag), *parent = span_find(pom, SPAN("<parent>"));
    const char *parent_end = span_find(pom, SPAN("</parent>"));

    if (at && parent && parent_end && parent < at)
        at = span_find(span_between(parent_end, span_end(pom)), tag);
    pom = span_between(at ? at + tag.size : span_end(pom), span_end(pom));
    span_take_field(&pom, '<', &id);
    return id;
}

static void call_module(struct walk *walk, struct jvm_module *module, struct span name)
{
    struct modules *modules = walk->modules;

    walk->words.size = 0;
    add_words(&walk->words, name);
    struct module_key key = { walk->tree, CALLED, buffer_span(&walk->words) };

    if (key.name.size == 0)
        return;
    if (modules_claim(modules, key)) {
        struct jvm_tree *part = arena_alloc(&modules->arena, sizeof *part);

        part->whole = walk->tree;
        modules_add(modules, key, part);
    }
    struct module_link *link = arena_alloc(&modules->arena, sizeof *link);

    *link = (struct module_link){ modules_get(modules, key)->item, module->names };
    module->names = link;
}

static const struct jvm_module *new_module(struct walk *walk, struct disk_node *directory)
{
    struct modules *modules = walk->modules;
    struct jvm_module *module = arena_alloc(&modules->arena, sizeof *module);

    *module = (struct jvm_module){ .directory = directory };
    if (walk->extent != TREE_NAMED)
        return module;
    const struct disk_node *pom = disk_find_file(modules->disk, directory, SPAN("pom.xml"));
    struct span path = path_base_name(span_of(directory->path)), name;

    if (pom && !sources_read_manifest(modules->sources, pom->path, &modules->text))
        call_module(walk, module, artifact_id(buffer_span(&modules->text)));
    if (directory != walk->top)
        path_is_below(span_of(directory->path), span_of(walk->top->path), &path);
    do
        call_module(walk, module, path);
    while (span_take_field(&path, '/', &name));
    return module;
}

const struct jvm_tree *jvm_tree_called(struct modules *modules, const struct jvm_tree *tree,
                                       struct span name)
{
    const struct module_link *link =
        modules_get(modules, (struct module_key){ tree, CALLED, name });

    return link ? link->item : NULL;
}

/* The walk. */

static bool is_other_set(struct walk *walk, struct span name)
{
    static const char *const platforms[] = { "apple", "darwin", "ios",     "js",    "linux",
                                             "macos", "mingw",  "native",  "posix", "tvos",
                                             "unix",  "wasm",   "watchos", "web" };

    buffer_set(&walk->words, SPAN(" "));
    add_words(&walk->words, name);
    struct span words = buffer_span(&walk->words);

    for (size_t i = 0; span_ends_with(name, SPAN("Main")) && i < COUNT_OF(platforms); i++)
        if (span_has_word(words, span_of(platforms[i])))
            return !span_has_word(words, SPAN("jvm")) && !span_has_word(words, SPAN("non"));
    return span_has_word(words, SPAN("test")) || span_equal(name, SPAN("it")) ||
           span_starts_with(name, SPAN("nonJvm"));
}

/* Makes `folder`, a copy of the parent's, that of its child `name`. Returns whether to go in. */
static bool enter(struct walk *walk, struct folder *folder, struct span name)
{
    static const char *const language_folders[] = { "java", "kotlin", "scala", "groovy" };
    bool is_language = span_is_one_of(name, language_folders, COUNT_OF(language_folders));
    bool is_of_module = folder->place.directory == folder->place.module->directory;
    unsigned *flaws = &folder->place.flaws;

    folder->is_free |= is_language;
    if (is_of_module && span_equal(name, SPAN("src"))) {
        folder->zone = SRC;
        *flaws &= ~(unsigned)FLAW_OUTSIDE_SRC;
    } else if (is_of_module &&
               (span_equal(name, SPAN("build")) || span_equal(name, SPAN("target")))) {
        folder->zone = OUTPUT;
    } else if (folder->zone == OUTPUT && !span_starts_with(name, SPAN("scala-"))) {
        folder->zone = GENERATED;
        folder->is_free = true;
        *flaws = (*flaws & ~(unsigned)FLAW_OUTSIDE_SRC) | FLAW_GENERATED;
        return span_starts_with(name, SPAN("generated")) || span_equal(name, SPAN("src_managed"));
    } else if (folder->zone == SRC) {
        folder->zone = SET;
        *flaws |= is_other_set(walk, name) ? FLAW_OTHER_SET : 0;
    } else if (folder->zone == SET) {
        folder->zone = is_language ? PACKAGES : BELOW_SET;
        *flaws |= span_equal(name, SPAN("resources")) ? FLAW_OTHER_SET : 0;
    }
    return (folder->zone != ELSEWHERE || walk->extent != TREE_OWN) &&
           !span_equal(name, SPAN("node_modules"));
}

static bool begins_module(const struct folder *folder, struct dirent **entries, int count)
{
    size_t first = folder->zone == OUTPUT; /* A build may make a src of its own. */

    for (int i = 0; folder->zone != GENERATED && folder->zone != PACKAGES && i < count; i++)
        if (span_is_one_of(span_of(entries[i]->d_name), module_signs + first,
                           COUNT_OF(module_signs) - first))
            return true;
    return false;
}

static void add_directory(struct walk *walk, struct folder folder, struct span name,
                          struct disk_node *node)
{
    bool is_link = node->parent != folder.place.directory;

    /* Only sources are followed through links, which may lead anywhere. */
    folder.is_free &= !is_link;
    if (!enter(walk, &folder, name) ||
        (is_link && (folder.zone < SRC || disk_node_is_within(walk->top, node))))
        return;
    folder.place.directory = node;
    if (modules_claim(walk->modules,
                      (struct module_key){ walk->tree, IS_WALKED, span_of(node->path) }))
        VEC_PUSH(walk->queue, folder);
}

static void add_entries(struct walk *walk, const struct folder *folder, struct dirent **entries,
                        int count)
{
    struct modules *modules = walk->modules;
    struct jvm_file *place = arena_alloc(&modules->arena, sizeof *place);

    *place = folder->place;
    for (int i = 0; i < count; i++) {
        struct span name = span_of(entries[i]->d_name);
        struct disk_node *node =
            entries[i]->d_type == DT_REG ? NULL : disk_find(modules->disk, place->directory, name);

        if (node && node->is_directory)
            add_directory(walk, *folder, name, node);
        else if (folder->zone >= GENERATED || (walk->extent != TREE_OWN && is_module_path(name)))
            modules_add(modules, (struct module_key){ walk->tree, BY_NAME, name }, place);
    }
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static void visit(struct walk *walk, struct folder folder)
{
    struct jvm_file *place = &folder.place;
    struct dirent **entries = NULL;
    int count = scandir(place->directory->path, &entries, is_visible, alphasort);
    bool is_nested = place->directory != walk->top && begins_module(&folder, entries, count);

    if (is_nested) {
        /* Some repositories keep their modules in src, and some tests have modules of their own. */
        place->flaws = (folder.zone == SET ? 0 : place->flaws & FLAW_OTHER_SET) | FLAW_NESTED |
                       FLAW_OUTSIDE_SRC;
        place->module = new_module(walk, place->directory);
        folder.zone = ELSEWHERE;
    }
    if (!is_nested || walk->extent != TREE_OWN)
        add_entries(walk, &folder, entries, count);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
}

const struct jvm_tree *jvm_tree_of(struct modules *modules, struct disk_node *directory,
                                   enum jvm_extent extent)
{
    struct module_key key = { directory, .kind = (char)('0' + extent) };

    if (!modules_claim(modules, key))
        return modules_get(modules, key)->item;
    struct jvm_tree *tree = arena_alloc(&modules->arena, sizeof *tree);
    struct walk walk = { modules, tree, directory, .extent = extent };

    tree->whole = tree;
    modules_add(modules, key, tree);
    visit(&walk, (struct folder){
                     .place = { directory, new_module(&walk, directory), FLAW_OUTSIDE_SRC } });
    for (size_t i = 0, counted = 0; i < walk.queue.count; i++)
        if (walk.queue.items[i].is_free || counted++ < MOST_WALKED_DIRECTORIES)
            visit(&walk, walk.queue.items[i]);
    free(walk.queue.items);
    buffer_free(&walk.words);
    return tree;
}

/* The packages. */

static void add_file(struct modules *modules, struct module_key key, const struct jvm_file *file)
{
    modules_add(modules, key, file);
    for (const struct module_link *name = file->module->names; name; name = name->next) {
        key.owner = name->item;
        modules_add(modules, key, file);
    }
}

/* Only a file that declares no package is taken to be of the one that its folders spell. */
static void read_file(struct modules *modules, const struct jvm_tree *tree,
                      const struct jvm_file *place, struct span name)
{
    struct jvm_file *file = arena_alloc(&modules->arena, sizeof *file);
    const struct language *language = language_of(name);
    struct buffer path = { 0 }, *text = &modules->text;
    struct strings packages = { 0 };

    *file = *place;
    path_resolve(&path, span_of(file->directory->path), name);
    if (language_has(language, LANGUAGE_BYTECODE) &&
        !sources_read(modules->sources, buffer_string(&path), text)) {
        buffer_string(text);
        source_list_packages(language, buffer_span(text), &packages);
        if (span_ends_with(name, SPAN(".kt")) && source_only_expects(language, buffer_span(text)))
            file->flaws |= FLAW_NO_CODE;
    }
    struct span end = buffer_span(&path), folder;

    path_is_below(end, span_of(file->module->directory->path), &end);
    for (; packages.count == 0 && end.size > 0; span_take_field(&end, '/', &folder))
        add_file(modules, (struct module_key){ tree, BY_FOLDERS, end }, file);
    if (packages.count > 0 && span_ends_with(name, SPAN(".java")) &&
        !span_ends_with((struct span){ path.data, path.size - name.size },
                        span_of(*packages.items)))
        file->flaws |= FLAW_MISPLACED;
    for (size_t i = 0; i < packages.count; i++) {
        buffer_set(&path, span_of(packages.items[i]));
        buffer_add(&path, name);
        add_file(modules, (struct module_key){ tree, BY_PACKAGE, buffer_span(&path) }, file);
    }
    strings_free(&packages);
    buffer_free(&path);
}

const struct module_link *jvm_tree_find(struct modules *modules, const struct jvm_tree *tree,
                                        struct span path)
{
    struct span name = path_base_name(path), folder;
    const struct module_link *link =
        modules_get(modules, (struct module_key){ tree->whole, BY_NAME, name });

    if (!link)
        return NULL;
    if (modules_claim(modules, (struct module_key){ tree->whole, IS_READ, name }))
        for (; link; link = link->next)
            read_file(modules, tree->whole, link->item, name);
    link = modules_get(modules, (struct module_key){ tree, BY_PACKAGE, path });
    /* Kotlin's custom is to have no folders for the package that all its files share. */
    while (!link && !(link = modules_get(modules, (struct module_key){ tree, BY_FOLDERS, path })))
        if (!span_ends_with(name, SPAN(".kt")) || !span_take_field(&path, '/', &folder) ||
            path.size <= name.size)
            break;
    return link;
}
