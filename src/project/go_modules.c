/* go_modules.c - from an import path to a file, by go.mod and go.work. */
#include "covfold/base/path.h"
#include "modules.h"

/* The kinds of list. Those before IS_READ give the directories of a module path, in the order in
 * which one overrides the next, and belong to the directory of a go.mod or go.work. */
enum { MAIN, REPLACED_BY_WORK, REPLACED, IS_READ, ABOVE, BELOW_TOP, IS_WALKED };

/* As many as in "replace OLD VERSION => NEW VERSION". */
enum { MOST_WORDS = 6 };

/* Gives the directives of either file, those of a block each with the block's verb. */
struct manifest {
    struct buffer text;
    struct span rest, words[MOST_WORDS];
    size_t count;
    bool in_block;
};

static bool take_word(struct span *line, struct span *word)
{
    *line = span_trim(*line);
    if (line->size == 0 || span_starts_with(*line, SPAN("//")))
        return false;
    char first = line->data[0];

    if (span_take_char(line, '"') || span_take_char(line, '`'))
        return span_take_field(line, first, word);
    *word = (struct span){ line->data, 1 };
    while (first != '(' && word->size < line->size && !strchr(" \t()", line->data[word->size]) &&
           !span_starts_with(span_after(*line, word->size), SPAN("//")))
        word->size++;
    *line = span_after(*line, word->size);
    return true;
}

static bool next_directive(struct manifest *manifest)
{
    for (struct span line, word; span_take_line(&manifest->rest, &line);) {
        manifest->count = manifest->in_block;
        while (manifest->count < MOST_WORDS && take_word(&line, &word))
            if (span_equal(word, SPAN("(")) || span_equal(word, SPAN(")")))
                manifest->in_block = word.data[0] == '(' && manifest->count == 1;
            else
                manifest->words[manifest->count++] = word;
        if (manifest->count > 1)
            return true;
    }
    buffer_free(&manifest->text);
    return false;
}

/* Take all its directives, which frees it. A file that is missing has none. */
static struct manifest open_manifest(struct modules *modules, struct disk_node *directory,
                                     const char *name)
{
    const struct disk_node *file = disk_find_file(modules->disk, directory, span_of(name));
    struct manifest manifest = { 0 };

    if (file && !sources_read_manifest(modules->sources, file->path, &manifest.text))
        manifest.rest = buffer_span(&manifest.text);
    return manifest;
}

static struct disk_node *directory_at(struct modules *modules, struct disk_node *from,
                                      struct span path)
{
    path_normalise(&modules->text, path);
    return disk_find(modules->disk, from, buffer_span(&modules->text));
}

/* Only a replacement without a version is a directory. */
static void add_replacement(struct modules *modules, const struct manifest *manifest,
                            struct disk_node *directory, struct module_key key)
{
    const struct span *words = manifest->words, *last = &words[manifest->count - 1];

    if (manifest->count < 4 || !span_equal(words[0], SPAN("replace")) ||
        !span_equal(last[-1], SPAN("=>")))
        return;
    key.name = words[1];
    directory = directory_at(modules, directory, *last);
    if (directory)
        modules_add(modules, key, directory);
}

/* Adds to the lists of `owner`. */
static void read_go_mod(struct modules *modules, struct disk_node *directory, const void *owner,
                        char kind)
{
    for (struct manifest mod = open_manifest(modules, directory, "go.mod"); next_directive(&mod);)
        if (span_equal(mod.words[0], SPAN("module")))
            modules_add(modules, (struct module_key){ owner, kind, mod.words[1] }, directory);
        else if (kind == MAIN)
            add_replacement(modules, &mod, directory,
                            (struct module_key){ owner, .kind = REPLACED });
}

/* Returns whether the directory has any. */
static bool read_manifests(struct modules *modules, struct disk_node *directory)
{
    if (!disk_find(modules->disk, directory, SPAN("go.mod")) &&
        !disk_find(modules->disk, directory, SPAN("go.work")))
        return false;
    if (!modules_claim(modules, (struct module_key){ directory, .kind = IS_READ }))
        return true;
    read_go_mod(modules, directory, directory, MAIN);
    for (struct manifest work = open_manifest(modules, directory, "go.work");
         next_directive(&work);) {
        struct disk_node *used = span_equal(work.words[0], SPAN("use"))
                                     ? directory_at(modules, directory, work.words[1])
                                     : NULL;
        if (used)
            read_go_mod(modules, used, directory, MAIN);
        add_replacement(modules, &work, directory,
                        (struct module_key){ directory, .kind = REPLACED_BY_WORK });
    }
    return true;
}

static bool read_module_below(void *context, struct disk_node *directory)
{
    struct modules *modules = context;
    struct span name = path_base_name(span_of(directory->path));

    if (directory != modules->top &&
        (span_equal(name, SPAN("vendor")) || span_equal(name, SPAN("testdata"))))
        return false;
    read_go_mod(modules, directory, NULL, BELOW_TOP);
    return true;
}

static void try_list(struct modules *modules, struct module_query *query, struct module_key key)
{
    for (const struct module_link *link = modules_get(modules, key); link; link = link->next)
        module_query_try(modules, query, (struct disk_node *)link->item,
                         span_after(query->path, key.name.size + 1));
}

/* Modules nest, so the longest module path comes first. */
static bool next_module_path(const struct module_query *query, struct span *path)
{
    *path = path_directory(*path);
    return query->found.count == 0 && path->size > 0 && path->data[0] != '/';
}

void go_modules_find(struct modules *modules, struct module_query *query)
{
    const struct module_link *above = modules_above(modules, query->start, ABOVE, read_manifests);

    for (struct span path = query->path; above && next_module_path(query, &path);)
        for (int kind = MAIN; kind <= REPLACED; kind++)
            for (const struct module_link *up = above; up && query->found.count == 0; up = up->next)
                try_list(modules, query, (struct module_key){ up->item, (char)kind, path });
    query->is_told = query->found.count > 0;
    if (query->is_told || !query->origin)
        return;

    /* Profiles of several modules are often joined, or collected in one directory. */
    if (modules_claim(modules, (struct module_key){ .kind = IS_WALKED }))
        disk_walk(modules->disk, modules->top, read_module_below, modules);
    for (struct span path = query->path; next_module_path(query, &path);)
        try_list(modules, query, (struct module_key){ NULL, BELOW_TOP, path });
}
