/* jvm_sources.c - which of the files that declare a package an input means. The trees are tried
 * from the most telling to the widest, and the first that has such files decides. */
#include "covfold/base/path.h"
#include "jvm_tree.h"

/* The kinds of list. */
enum { MODULES_ABOVE = 'A', TREES_ABOVE };

struct choice {
    struct modules *modules;
    struct module_query *query;
    struct span path; /* without its label */
    VEC(const struct jvm_file *) files;
    const struct module_link *taken; /* by a group that names their module better */
    struct buffer words;
};

static bool is_taken(const struct choice *choice, const struct jvm_file *file)
{
    for (const struct module_link *link = choice->taken; link; link = link->next)
        if (((const struct jvm_file *)link->item)->directory == file->directory)
            return true;
    return false;
}

/* Takes the files of the tree that have the least flaws but for `pardoned`. */
static bool take_best(struct choice *choice, const struct jvm_tree *tree, unsigned pardoned)
{
    unsigned least = ~0U;

    choice->files.count = 0;
    for (const struct module_link *link = tree ? jvm_tree_find(choice->modules, tree, choice->path)
                                               : NULL;
         link; link = link->next) {
        const struct jvm_file *file = link->item;
        unsigned flaws = file->flaws & ~pardoned;

        if (is_taken(choice, file))
            continue;
        if (flaws < least)
            choice->files.count = 0;
        least = MIN(least, flaws);
        if (flaws == least)
            VEC_PUSH(choice->files, file);
    }
    return choice->files.count > 0;
}

/* Keeps the files that lie in `directory`, if any does. */
static bool keep_within(struct choice *choice, const struct disk_node *directory)
{
    size_t kept = 0;

    for (size_t i = 0; i < choice->files.count; i++)
        if (disk_node_is_within(choice->files.items[i]->directory, directory))
            choice->files.items[kept++] = choice->files.items[i];
    choice->files.count = kept > 0 ? kept : choice->files.count;
    return kept > 0;
}

static const struct jvm_tree *top_tree(const struct choice *choice)
{
    return jvm_tree_of(choice->modules, choice->modules->top, TREE_NAMED);
}

/* Some modules, and the size of the name that they have. */
struct called {
    const struct jvm_tree *tree;
    size_t size;
};

/* Those that are called `name`, or else its longest end, as billing/api is "acme-billing-api". */
static struct called find_called(struct choice *choice, const char *name, bool may_be_end)
{
    choice->words.size = 0;
    add_words(&choice->words, span_of(name));
    for (struct span rest = buffer_span(&choice->words), word; rest.size > 0;
         span_take_field(&rest, ' ', &word)) {
        const struct jvm_tree *tree = jvm_tree_called(choice->modules, top_tree(choice), rest);

        if (tree || !may_be_end)
            return (struct called){ tree, rest.size };
    }
    return (struct called){ 0 };
}

/* Returns whether the group settles it, which it may do by having no such file. */
static bool take_from_group(struct choice *choice)
{
    const struct module_query *query = choice->query;
    const char *rival_groups = query->origin->rival_groups;
    struct called own = find_called(choice, query->origin->groups, true);
    struct called rival = find_called(choice, rival_groups ? rival_groups : "", true);

    if (rival.size > own.size)
        choice->taken = jvm_tree_find(choice->modules, rival.tree, choice->path);
    if (!take_best(choice, own.tree, FLAW_NESTED))
        return own.tree && rival_groups;
    /* Of modules that have one name the nearest is meant, unless the report has several of them. */
    for (const struct disk_node *at = query->start;
         !rival_groups && !keep_within(choice, at) && at != at->parent;)
        at = at->parent;
    return true;
}

/* A report that has been moved out of its module still has its name. One in the top's own output
 * is named after the whole build, as a module may be too. */
static bool take_by_title(struct choice *choice)
{
    const struct module_query *query = choice->query;
    struct span below, first;

    if (path_is_below(span_of(query->start->path), span_of(choice->modules->top->path), &below) &&
        span_take_field(&below, '/', &first) &&
        (span_equal(first, SPAN("build")) || span_equal(first, SPAN("target"))))
        return false;
    return take_best(choice, find_called(choice, query->origin->title, false).tree, FLAW_NESTED);
}

static bool take_from(struct choice *choice, struct disk_node *directory)
{
    struct modules *modules = choice->modules;
    const struct module_query *query = choice->query;
    bool is_given = query->start_is_given && directory == query->start;

    if (query->origin && directory == modules->top)
        return (!is_given && take_by_title(choice)) || take_best(choice, top_tree(choice), 0);
    bool is_whole = query->origin && (is_given || disk_node_is_within(directory, modules->top));

    return take_best(choice, jvm_tree_of(modules, directory, is_whole ? TREE_WHOLE : TREE_OWN), 0);
}

static bool is_module_or_top(struct modules *modules, struct disk_node *directory)
{
    return directory == modules->top || is_jvm_module(modules, directory);
}

static void take_nearest(struct choice *choice)
{
    const struct module_query *query = choice->query;
    const struct module_link *up =
        query->origin ? modules_above(choice->modules, query->start, TREES_ABOVE, is_module_or_top)
                      : modules_above(choice->modules, query->start, MODULES_ABOVE, is_jvm_module);

    if (query->start_is_given && take_from(choice, query->start))
        return;
    while (up && !take_from(choice, (struct disk_node *)up->item))
        up = up->next;
}

/* Source sets of one module. */

static bool are_of_one_module(const struct choice *choice)
{
    for (size_t i = 1; i < choice->files.count; i++)
        if (choice->files.items[i]->module != choice->files.items[0]->module)
            return false;
    return true;
}

/* The folder that follows the first `shared` bytes of the file's directory. */
static struct span folder_after(const struct jvm_file *file, size_t shared)
{
    struct span rest = span_of(file->directory->path), name = SPAN("");

    rest = span_after(rest, MIN(shared, rest.size));
    span_take_field(&rest, '/', &name);
    return name;
}

static bool is_named(struct choice *choice, struct span folder)
{
    struct buffer *own = &choice->modules->text;

    own->size = 0;
    add_words(own, folder);
    for (struct span rest = buffer_span(own), word; span_take_field(&rest, ' ', &word);)
        if (!span_has_word(buffer_span(&choice->words), word))
            return false;
    return own->size > 0;
}

/* The words that name the measured variant, and those of the sets that every variant has. */
static void list_variant_words(struct choice *choice, const struct disk_node *module,
                               const char *title)
{
    const struct module_query *query = choice->query;

    buffer_set(&choice->words, SPAN(" main java kotlin scala groovy "));
    add_words(&choice->words, span_of(title));
    add_words(&choice->words, path_base_name(query->input));
    for (const struct disk_node *at = query->input_directory; !disk_node_is_within(module, at);
         at = at->parent)
        add_words(&choice->words, path_base_name(span_of(at->path)));
}

/* A build names a variant's report after it: reports/paid/debug/report.xml is of src/paid, and not
 * of src/free. Kotlin's common sets are part of every variant, so no name rules them out. */
static void keep_named_sets(struct choice *choice, const char *title)
{
    const struct jvm_file **files = choice->files.items;

    list_variant_words(choice, files[0]->module->directory, title);
    for (size_t shared = strlen(files[0]->module->directory->path) + 1;;) {
        size_t named = 0, kept = 0;

        for (size_t i = 0; i < choice->files.count; i++)
            named += is_named(choice, folder_after(files[i], shared));
        for (size_t i = 0; named > 0 && i < choice->files.count; i++) {
            struct span folder = folder_after(files[i], shared);

            if (is_named(choice, folder) || span_starts_with(folder, SPAN("common")))
                files[kept++] = files[i];
        }
        choice->files.count = named > 0 ? kept : choice->files.count;
        struct span first = folder_after(files[0], shared);

        for (size_t i = 0; i < choice->files.count; i++)
            if (first.size == 0 || !span_equal(first, folder_after(files[i], shared)))
                return;
        shared += first.size + 1;
    }
}

void jvm_sources_find(struct modules *modules, struct module_query *query)
{
    const struct package_origin *origin = query->origin;
    struct choice choice = { modules, query, .path = query->path };

    if (origin && *origin->label)
        path_is_below(query->path, span_of(origin->label), &choice.path);
    query->is_told = origin && *origin->groups && take_from_group(&choice);
    if (!query->is_told)
        take_nearest(&choice);
    if (choice.files.count > 1 && are_of_one_module(&choice)) {
        keep_named_sets(&choice, "");
        keep_named_sets(&choice, origin ? origin->title : "");
        /* A build generates a file once for each variant. Nobody edits those, so it is no doubt. */
        if (choice.files.count > 1 && choice.files.items[0]->flaws & FLAW_GENERATED)
            choice.files.count = 0;
    }
    for (size_t i = 0; i < choice.files.count; i++)
        module_query_try(modules, query, choice.files.items[i]->directory,
                         path_base_name(choice.path));
    free(choice.files.items);
    buffer_free(&choice.words);
}
