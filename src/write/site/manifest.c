#include "manifest.h"

#include <inttypes.h>
#include <pthread.h>

#include "assets.h"
#include "covfold/base/destination.h"
#include "covfold/base/outfile.h"
#include "covfold/base/path.h"
#include "covfold/base/staging.h"
#include "covfold/base/stream.h"
#include "covfold/source/languages.h"
#include "markup/page.h"
#include "unlisted.h"

#define MANIFEST_NAME ASSET_PREFIX "manifest.txt"
#define HEADING                                                                                    \
    "# The size and name of each file that covfold wrote here, and may replace or remove."

struct entry {
    struct name path;
    uint64_t size;
};

/* All zeros is an empty one. */
struct entries {
    VEC(struct entry *) files;
    struct name_set paths;
};

struct manifest {
    char *top, *path; /* of the site and of the list, without links */
    struct entries earlier;

    pthread_mutex_t lock; /* guards the rest */
    struct entries written;
    struct arena arena;
};

static void list_add(struct manifest *manifest, struct entries *list, struct span path,
                     uint64_t size)
{
    bool is_new;
    struct entry *entry = name_intern(&list->paths, &manifest->arena, path, sizeof *entry, &is_new);

    entry->size = size;
    if (is_new)
        VEC_PUSH(list->files, entry);
}

static void list_free(struct entries *list)
{
    free(list->files.items);
    name_set_free(&list->paths);
}

static void adopt(void *context, const char *path, uint64_t size)
{
    struct manifest *manifest = context;

    list_add(manifest, &manifest->earlier, span_of(path), size);
}

static bool read_list(struct manifest *manifest, const struct site *site)
{
    struct buffer text = { 0 };
    const char *failure = read_text_file(manifest->path, DATA_LIMIT, &text);
    struct span rest = buffer_span(&text), line;
    uint64_t size;

    if (!span_take_line(&rest, &line))
        unlisted_files_find(manifest->top, site->options->extension, adopt, manifest);
    else if (!span_equal(line, SPAN(HEADING)))
        failure = "covfold did not write it";
    while (!failure && span_take_line(&rest, &line))
        if (span_take_u64(&line, &size) && span_take_char(&line, ' '))
            list_add(manifest, &manifest->earlier, line, size);
    buffer_free(&text);
    return !failure || diag_fail(site->rt->diag, (struct place){ .file = manifest->path },
                                 "cannot read the list of the site's files: %s", failure);
}

struct manifest *manifest_open(const struct site *site)
{
    struct manifest *manifest = xmalloc(sizeof *manifest);
    char *top = destination_resolve(site->destination);
    struct stat status;

    *manifest = (struct manifest){ top, xformat("%s/" MANIFEST_NAME, top),
                                   .lock = PTHREAD_MUTEX_INITIALIZER };
    /* Without a lock, a second run at the same time may only leave some pages unlisted. */
    staging_lock(site->rt->staging, manifest->path, false);
    if (!is_regular_file(manifest->path, &status) || read_list(manifest, site))
        return manifest;
    manifest_free(manifest);
    return NULL;
}

void manifest_free(struct manifest *manifest)
{
    if (!manifest)
        return;
    free(manifest->top);
    free(manifest->path);
    list_free(&manifest->earlier);
    arena_free(&manifest->arena);
    pthread_mutex_destroy(&manifest->lock);
    list_free(&manifest->written);
    free(manifest);
}

/* A user may have put a file of their own in the place of a listed one. */
static bool is_ours(const struct manifest *manifest, const char *path, const char *file,
                    const struct stat *status)
{
    const struct entry *entry = name_set_get(&manifest->earlier.paths, span_of(path));

    return S_ISREG(status->st_mode) &&
           ((entry && entry->size == (uint64_t)status->st_size) || looks_like_page(file, path));
}

bool manifest_allows(const struct site *site, const char *path)
{
    if (site->options->replaces_any_file || is_asset(path))
        return true;
    char *file = xformat("%s/%s", site->manifest->top, path);
    struct stat status;
    bool is_allowed = lstat(file, &status) != 0 || is_ours(site->manifest, path, file, &status);

    free(file);
    return is_allowed ||
           diag_fail(
               site->rt->diag, (struct place){ .file = site->destination },
               "the site's %s would replace a file that covfold did not write; give the site a "
               "directory of its own, or delete that file",
               path);
}

void manifest_add(struct manifest *manifest, const char *path, uint64_t size)
{
    pthread_mutex_lock(&manifest->lock);
    list_add(manifest, &manifest->written, span_of(path), size);
    pthread_mutex_unlock(&manifest->lock);
}

/* What comes before the kind of page, if it is one of a source's; or else empty. */
static struct span stem_of(const char *path)
{
    static const char *const kinds[] = { SOURCE_PAGE, FUNCTIONS_PAGE, CALLS_PAGE };
    const char *end = path;

    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *kind = span_find_last(span_of(path), span_of(kinds[i]));

        if (kind && kind > end && !strchr(kind, '/'))
            end = kind;
    }
    return span_between(path, end);
}

/* A list may have been edited, and a directory replaced by a link. */
static bool is_direct(const char *file)
{
    char *real = realpath(file, NULL);
    bool is_same = real && strcmp(real, file) == 0;

    free(real);
    return is_same;
}

/* And the directories that this empties. */
static void remove_file(struct staging *staging, char *file, size_t top_size)
{
    for (char *end = file + strlen(file); end > file + top_size; end = strrchr(file, '/')) {
        *end = '\0';
        staging_remove(staging, file);
    }
}

static void add_tails(struct name_set *stems, struct arena *arena, const char *path)
{
    struct span tail = span_of(path), name;

    do
        name_set_claim(stems, arena, tail);
    while (span_take_field(&tail, '/', &name));
}

/* The stems whose earlier pages must go: today's, and any that a source which is now left out may
 * have had. */
static void list_stems(const struct site *site, struct name_set *stems, struct arena *arena)
{
    const identity_list *left_out = &site->subject->coverage->left_out;

    for (size_t i = 0; i < site->tree.files.count; i++)
        name_set_claim(stems, arena, site->tree.files.items[i]->stem);
    for (size_t i = 0; i < left_out->count; i++) {
        add_tails(stems, arena, left_out->items[i]->written);
        add_tails(stems, arena, left_out->items[i]->location);
    }
}

/* A page may stay without its source only if its name shows that it could be published anywhere. */
static bool stays(const struct site *site, const struct name_set *stems, const char *path)
{
    struct span stem = stem_of(path);

    if (site->options->clean || site->options->no_source)
        return false;
    if (stem.size == 0)
        return is_asset(path);
    return !name_set_get(stems, stem) && language_of(stem) && !strstr(path, ".git/");
}

static void sweep(const struct site *site, struct manifest *manifest)
{
    struct name_set stems = { 0 };

    list_stems(site, &stems, &manifest->arena);
    for (size_t i = 0; i < manifest->earlier.files.count; i++) {
        const struct name *name = &manifest->earlier.files.items[i]->path;

        if (name_set_find(&manifest->written.paths, name))
            continue;
        char *file = xformat("%s/%s", manifest->top, name->text);
        struct stat status;
        bool is_there = is_direct(file) && stat(file, &status) == 0 &&
                        is_ours(manifest, name->text, file, &status);

        if (is_there && stays(site, &stems, name->text))
            manifest_add(manifest, name->text, (uint64_t)status.st_size);
        else if (is_there)
            remove_file(site->rt->staging, file, strlen(manifest->top));
        free(file);
    }
    name_set_free(&stems);
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp((*(const struct entry *const *)a)->path.text,
                  (*(const struct entry *const *)b)->path.text);
}

void manifest_save(const struct site *site)
{
    struct manifest *manifest = site->manifest;
    struct buffer text = { 0 };

    if (manifest->earlier.files.count > 0)
        sweep(site, manifest);
    VEC_SORT(manifest->written.files, compare_entries);
    buffer_add_string(&text, HEADING "\n");
    for (size_t i = 0; i < manifest->written.files.count; i++) {
        const struct entry *entry = manifest->written.files.items[i];

        buffer_format(&text, "%" PRIu64 " %s\n", entry->size, entry->path.text);
    }
    outfile_save(site->rt, manifest->path, buffer_span(&text));
    buffer_free(&text);
}
