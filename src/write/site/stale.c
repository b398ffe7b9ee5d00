#include "stale.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include "assets.h"
#include "covfold/base/staging.h"
#include "covfold/base/stream.h"
#include "markup/page.h"
#include "prefix.h"
#include "search_index.h"

/* A page links to its style sheet within so many bytes, even after an operator's prolog. */
enum { HEAD_SIZE = 1 << 16 };

struct sweep {
    const struct site *site;
    struct name_set stems; /* of today's files */
    struct buffer path;    /* the site's directory, and then the way down from it */
    size_t top_size;
    struct buffer text;
};

static bool matches_any(const char *name, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, name, 0) == 0)
            return true;
    return false;
}

/* `name` has lost its extension and the number of its piece, as it has below. */
static bool is_fixed_name(const char *name, unsigned depth)
{
    static const char *const anywhere[] = {
        "index", "index-sort-*", "index-detail", "index-detail-sort-*", NULL,
    };
    static const char *const at_top[] = {
        "files",          "files-sort-*", "functions",      "functions-uncalled",
        "functions-risk", "tests",        "tests-sort-*",   "tests-only-*",
        "changes",        "descriptions", "owners",         "owners-sort-*",
        "owners-of-*",    "authors",      "authors-sort-*", "authors-of-*",
        "ages-of-*",      NULL,
    };

    return matches_any(name, anywhere) || (depth == 0 && matches_any(name, at_top));
}

/* Returns whether it is the name of one of a file's pages. */
static bool take_page_kind(struct span *name)
{
    static const char *const kinds[] = { SOURCE_PAGE, FUNCTIONS_PAGE, CALLS_PAGE };

    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (span_ends_with(*name, span_of(kinds[i]))) {
            name->size -= strlen(kinds[i]);
            return true;
        }
    }
    return false;
}

static struct span without_piece_number(struct span name)
{
    size_t size = name.size;

    while (size > 0 && is_digit(name.data[size - 1]))
        size--;
    if (size > 0 && size < name.size && name.data[size - 1] == '-')
        name.size = size - 1;
    return name;
}

/* Whether the path, from the top, is that of a page which may go. */
static bool is_stale_name(const struct sweep *s, struct span path, unsigned depth)
{
    struct span extension = buffer_span(&s->site->constants[V_ext]);

    if (!span_ends_with(path, extension))
        return false;
    path = without_piece_number((struct span){ path.data, path.size - extension.size });
    if (take_page_kind(&path)) {
        struct name stem = name_key(path);

        return s->site->options->clean || name_set_find(&s->stems, &stem);
    }
    const char *slash = span_find_last(path, SPAN("/"));
    char *name = xspandup(slash ? span_between(slash + 1, span_end(path)) : path);
    bool is_fixed = is_fixed_name(name, depth);

    free(name);
    return is_fixed;
}

/* Reads at most `limit` bytes of the file at hand, inflated if need be. */
static struct span read_start(struct sweep *s, size_t limit)
{
    struct stream *stream = stream_open(buffer_string(&s->path));

    s->text.size = 0;
    if (stream)
        s->text.size = stream_read(stream, buffer_room(&s->text, limit), limit);
    stream_close(stream);
    return buffer_span(&s->text);
}

/* A page of this site links to assets at its top. One of another report, in a subdirectory, has a
 * shorter way to its own. */
static bool is_our_page(struct sweep *s, unsigned depth)
{
    struct buffer link = { 0 };

    buffer_add_char(&link, '"');
    for (unsigned i = 0; i < depth; i++)
        buffer_add(&link, SPAN("../"));
    buffer_add(&link, SPAN(ASSET_PREFIX));
    bool is_ours = span_find(read_start(s, HEAD_SIZE), buffer_span(&link));

    buffer_free(&link);
    return is_ours;
}

static bool is_stale_file(struct sweep *s, size_t size, unsigned depth)
{
    struct span path = span_after(buffer_span(&s->path), s->top_size);

    if (is_stale_name(s, path, depth))
        return is_our_page(s, depth);
    if (span_equal(path, SPAN(GZIP_NOTICE_NAME)))
        return is_gzip_notice(s->site, read_start(s, HEAD_SIZE));
    return s->site->options->clean && depth == 0 && span_starts_with(path, SPAN(ASSET_PREFIX)) &&
           size <= LARGEST_ASSET && is_name_of_asset(path, read_start(s, size));
}

static bool sweep_directory(struct sweep *s, unsigned depth);

/* Returns whether the file or directory at hand will be gone. */
static bool sweep_entry(struct sweep *s, unsigned depth)
{
    const char *path = buffer_string(&s->path);
    bool is_staged = faccessat(s->site->directory, path + s->top_size, F_OK, 0) == 0;
    struct stat status;
    bool goes = false;

    if (lstat(path, &status) != 0)
        return false;
    if (S_ISDIR(status.st_mode) && depth < MAX_SITE_DEPTH)
        goes = sweep_directory(s, depth + 1) && !is_staged;
    else if (S_ISREG(status.st_mode) && !is_staged)
        goes = is_stale_file(s, (size_t)status.st_size, depth);
    if (goes)
        staging_remove(s->site->rt->staging, buffer_string(&s->path));
    return goes;
}

/* Returns whether it held something, and all of that will be gone. What cannot be read stays. */
static bool sweep_directory(struct sweep *s, unsigned depth)
{
    DIR *directory = opendir(buffer_string(&s->path));
    size_t size = s->path.size, entries = 0, gone = 0;

    if (!directory)
        return false;
    for (const struct dirent *entry; (entry = readdir(directory));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        buffer_format(&s->path, "/%s", entry->d_name);
        entries++;
        gone += sweep_entry(s, depth);
        s->path.size = size;
    }
    closedir(directory);
    return entries > 0 && gone == entries;
}

void stale_files_remove(const struct site *site)
{
    struct sweep s = { .site = site };
    struct name *stems = xcalloc(site->tree.files.count + 1, sizeof *stems);

    buffer_format(&s.path, "%s/" SEARCH_INDEX_NAME, site->destination);
    /* Without an earlier report, the directory may be a whole project that need not be searched. */
    if (access(buffer_string(&s.path), F_OK) == 0) {
        for (size_t i = 0; i < site->tree.files.count; i++) {
            stems[i] = name_key(site->tree.files.items[i]->stem);
            name_set_add(&s.stems, &stems[i]);
        }
        s.path.size = strlen(site->destination);
        s.top_size = s.path.size + 1;
        sweep_directory(&s, 0);
    }
    name_set_free(&s.stems);
    free(stems);
    buffer_free(&s.path);
    buffer_free(&s.text);
}
