#include "tree.h"

#include <inttypes.h>
#include <xxhash.h>

#include "covfold/base/text.h"
#include "markup/html.h"
#include "names.h"
#include "prefix.h"

/* These keep a page's name within NAME_MAX and its path well within PATH_MAX. */
enum { MAX_PLAIN_NAME = 200, MAX_KEPT_OF_NAME = 60, MAX_DIRECTORY_PATH = 700, HASH_DIGITS = 16 };

struct builder {
    struct tree *tree;
    const struct site_options *options;
    struct tree_node *open[MAX_SITE_DEPTH + 1]; /* the directories of the last file, from the top */
    size_t depth;
    const char *root; /* of the sources */
    struct buffer scratch;
};

/* Whether every common file system and server takes `name` as it is. */
static bool is_portable(struct span name, struct buffer *scratch)
{
    if (name.size == 0 || name.size > MAX_PLAIN_NAME || span_equal(name, SPAN("..")))
        return false;
    for (size_t i = 0; i < name.size; i++)
        if (strchr("/:*?\"<>|", name.data[i]))
            return false;
    scratch->size = 0;
    text_append(scratch, name, NULL);
    return span_equal(buffer_span(scratch), name);
}

static bool looks_hashed(struct span name)
{
    return name.size > HASH_DIGITS && name.data[name.size - HASH_DIGITS - 1] == '~';
}

/* Whether a directory of this name could be in the way of a page or an asset. */
static bool is_reserved(struct span name, const char *extension)
{
    struct span suffix = span_of(extension);

    if (span_ends_with(name, suffix) && name.size > suffix.size &&
        name.data[name.size - suffix.size - 1] == '.')
        return true;
    return span_equal(name, SPAN(".htaccess")) ||
           (span_starts_with(name, SPAN(ASSET_PREFIX)) &&
            (span_ends_with(name, SPAN(".js")) || span_ends_with(name, SPAN(".css")) ||
             span_ends_with(name, SPAN(".svg")) || span_ends_with(name, SPAN(".txt"))));
}

static void add_hashed_name(struct buffer *out, struct span name, struct span identity)
{
    for (size_t i = 0; i < MIN(name.size, MAX_KEPT_OF_NAME); i++) {
        char c = name.data[i];

        if (is_word_char(c) || c == '-' || (c == '.' && i > 0))
            buffer_add_char(out, c);
        else
            buffer_add_char(out, '_');
    }
    buffer_format(out, "~%0*" PRIx64, HASH_DIGITS, XXH3_64bits(identity.data, identity.size));
}

static struct span keep_scratch(struct builder *b)
{
    return (struct span){ arena_copy(&b->tree->arena, buffer_span(&b->scratch)), b->scratch.size };
}

/* Gives `node` its place in the deepest open directory. */
static void place_node(struct builder *b, struct tree_node *node, struct span name, bool is_taken)
{
    bool plain = !is_taken && !looks_hashed(name) && is_portable(name, &b->scratch);

    buffer_set(&b->scratch, b->open[b->depth]->stem);
    if (plain)
        buffer_add(&b->scratch, name);
    else
        add_hashed_name(&b->scratch, name, node->file ? name_span(&node->file->path) : name);
    if (!node->file)
        buffer_add_char(&b->scratch, '/');
    node->stem = keep_scratch(b);
    b->scratch.size = 0;
    html_add_address(&b->scratch, node->stem);
    node->href = span_equal(buffer_span(&b->scratch), node->stem) ? node->stem : keep_scratch(b);
}

static struct tree_node *new_node(struct tree *tree, const struct file *file, struct span path)
{
    struct tree_node *node = arena_alloc(&tree->arena, sizeof *node);

    *node = (struct tree_node){ .file = file, .path = path, .stem = SPAN(""), .href = SPAN("") };
    if (file) {
        node->key = file->identity->key;
        name_set_add(&tree->by_key, &node->key);
        VEC_PUSH(tree->files, node);
    } else {
        node->number = tree->directories.count;
        VEC_PUSH(tree->directories, node);
    }
    return node;
}

static void adopt(struct tree_node *parent, struct tree_node *child)
{
    child->parent = parent;
    VEC_PUSH(parent->children, child);
}

/* Opens the directories of `path`, and returns the rest of it. */
static struct span open_directories(struct builder *b, struct span path)
{
    while (b->depth > 0 && !span_starts_with(path, b->open[b->depth]->path))
        b->depth--;
    for (;;) {
        struct span rest = span_after(path, b->open[b->depth]->path.size);
        const char *slash = memchr(rest.data, '/', rest.size);

        if (!slash || b->depth == MAX_SITE_DEPTH || slash - path.data > MAX_DIRECTORY_PATH)
            return rest;
        struct span name = span_between(rest.data, slash);
        struct tree_node *directory = new_node(b->tree, NULL, span_between(path.data, slash + 1));

        place_node(b, directory, name, is_reserved(name, b->options->extension));
        if (b->options->layout == LAYOUT_TREE)
            adopt(b->open[b->depth], directory);
        b->open[++b->depth] = directory;
    }
}

/* A directory is where its first file is, less the rest of the path that the site shows. */
static void locate(struct builder *b, struct tree_node *directory, const struct tree_node *file)
{
    struct span below = span_after(file->path, directory->path.size);

    path_resolve(&b->scratch, span_of(b->root), span_of(file->file->identity->from_top));
    if (!span_ends_with(buffer_span(&b->scratch), below))
        return;
    b->scratch.size -= below.size;
    directory->key = name_key(keep_scratch(b));
    if (!name_set_find(&b->tree->by_key, &directory->key))
        name_set_add(&b->tree->by_key, &directory->key);
}

static bool counts_instances(const struct file *file)
{
    const struct function *functions = file->functions.items;
    bool is_folded = file->totals.of[METRIC_FUNCTIONS].found < file->functions.count;

    for (size_t i = 1; file->identity->is_c && !is_folded && i < file->functions.count; i++)
        if (functions[i].line == functions[i - 1].line)
            return true;
    return false;
}

static void add_file(struct builder *b, struct tree_node *node, bool is_taken)
{
    struct tree_node *top = b->tree->top;

    place_node(b, node, open_directories(b, node->path), is_taken);
    for (size_t depth = 0; depth <= b->depth; depth++)
        if (!b->open[depth]->key.text)
            locate(b, b->open[depth], node);
    struct tree_node *parent = b->options->layout == LAYOUT_FLAT ? top : b->open[b->depth];

    if (parent != top && !parent->parent)
        adopt(top, parent);
    adopt(parent, node);
    node->directory = b->open[b->depth];
    node->counts_instances = counts_instances(node->file);
    for (struct tree_node *holder = node; holder; holder = holder->parent) {
        totals_add(&holder->totals, &node->file->totals);
        holder->counts_instances |= node->counts_instances;
    }
}

static int compare_files(const void *left, const void *right)
{
    const struct tree_node *a = *(struct tree_node *const *)left;
    const struct tree_node *b = *(struct tree_node *const *)right;
    int order = compare_names(a->path, b->path);

    return order ? order : span_compare(name_span(&a->file->path), name_span(&b->file->path));
}

static void doubt_upwards(struct tree_node *node, const struct doubt *doubt)
{
    for (; node; node = node->parent) {
        if (node->doubts.count == 0 || node->doubts.items[node->doubts.count - 1] != doubt)
            VEC_PUSH(node->doubts, doubt);
        node->doubted |= doubt->figures;
    }
}

/* The file's own, or else that of the nearest directory whose totals lack it. May be NULL. */
static struct tree_node *nearest_node(const struct tree *tree, const struct file_identity *file)
{
    struct tree_node *node = tree_find(tree, file);

    for (struct span path = span_of(file->location); !node && path.size > 0; path.size--)
        if (path.data[path.size - 1] == '/')
            node = name_set_get(&tree->by_key, path);
    return node;
}

static void add_doubts(struct tree *tree, const struct doubts *doubts)
{
    unsigned everywhere = 0;

    for (size_t i = 0; i < doubts->count; i++) {
        const struct doubt *doubt = &doubts->items[i];

        doubt_upwards(tree->top, doubt);
        for (size_t k = 0; k < doubt->files.count; k++)
            doubt_upwards(nearest_node(tree, doubt->files.items[k]), doubt);
        if (doubt->files.count == 0) {
            VEC_PUSH(tree->general, doubt);
            everywhere |= doubt->figures;
        }
    }
    for (size_t i = 0; i < tree->files.count; i++)
        tree->files.items[i]->doubted |= everywhere;
    for (size_t i = 0; i < tree->directories.count; i++)
        tree->directories.items[i]->doubted |= everywhere;
}

void tree_build(struct tree *tree, const struct site_options *options,
                const struct output_subject *subject)
{
    const struct span *paths = shorten_paths(&tree->arena, options, subject, &tree->prefixes);

    tree->top = new_node(tree, NULL, SPAN(""));
    for (size_t i = 0; i < subject->coverage->files.count; i++)
        new_node(tree, subject->coverage->files.items[i], paths[i]);
    VEC_SORT(tree->files, compare_files);

    struct builder b = { tree, options, .open = { tree->top },
                         .root = sources_root(subject->sources) };

    for (size_t i = 0; i < tree->files.count; i++) {
        struct tree_node *node = tree->files.items[i];

        node->number = i;
        add_file(&b, node, i > 0 && span_equal(node->path, tree->files.items[i - 1]->path));
    }
    buffer_free(&b.scratch);
    add_doubts(tree, subject->doubts);
    if (subject->changes)
        add_doubts(tree, &subject->changes->guesses);
}

void tree_free(struct tree *tree)
{
    for (size_t i = 0; i < tree->directories.count; i++) {
        free(tree->directories.items[i]->children.items);
        free(tree->directories.items[i]->doubts.items);
    }
    for (size_t i = 0; i < tree->files.count; i++)
        free(tree->files.items[i]->doubts.items);
    free(tree->general.items);
    name_set_free(&tree->by_key);
    free(tree->directories.items);
    free(tree->files.items);
    strings_free(&tree->prefixes);
    arena_free(&tree->arena);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_SITE_DEPTH */
static void list_files(file_list *files, const struct tree_node *node)
{
    if (node->file)
        VEC_PUSH(*files, node->file);
    for (size_t i = 0; i < node->children.count; i++)
        list_files(files, node->children.items[i]);
}

void site_each_directory(const struct output_subject *subject,
                         void (*visit)(void *context, struct span name,
                                       const struct file *const *files, size_t count),
                         void *context)
{
    struct tree tree = { 0 };
    file_list files = { 0 };

    tree_build(&tree, subject->options.site, subject);
    for (size_t i = 0; i < tree.directories.count; i++) {
        const struct tree_node *directory = tree.directories.items[i];

        files.count = 0;
        list_files(&files, directory);
        if (directory->parent)
            visit(context, (struct span){ directory->path.data, directory->path.size - 1 },
                  files.items, files.count);
    }
    free(files.items);
    tree_free(&tree);
}
