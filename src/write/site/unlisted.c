#include "unlisted.h"

#include <inttypes.h>
#include <stdio.h>

#include "assets.h"
#include "covfold/base/files.h"
#include "covfold/base/path.h"
#include "covfold/base/stream.h"
#include "search_index.h"

/* A page links to the assets within so many bytes, even after an operator's prolog. */
enum { HEAD_SIZE = 1 << 16, LARGEST_PIECE = 16 << 20 };

bool looks_like_page(const char *file, const char *path)
{
    struct buffer link = { 0 };

    buffer_add_string(&link, "<script src=\"");
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++)
        buffer_add_string(&link, "../");
    buffer_add_string(&link, ASSET_PREFIX);
    bool is_page = file_has_text(file, HEAD_SIZE, buffer_string(&link));

    buffer_free(&link);
    return is_page;
}

/* A long table goes on in NAME-2 and so on. Returns that number, and takes it off; or else 0. */
static uint64_t take_piece_number(struct span *name)
{
    const char *dash = span_find_last(*name, SPAN("-"));
    struct span digits = dash ? span_between(dash + 1, span_end(*name)) : SPAN("");
    uint64_t number;

    if (!span_take_u64(&digits, &number) || digits.size > 0)
        return 0;
    *name = span_between(name->data, dash);
    return number;
}

/* A user's "index-2024.html" does not call itself the 2024th piece. */
static bool is_named_as_page(const char *file, const char *extension)
{
    static const char *const names[] = { "index",
                                         "index-detail",
                                         "files",
                                         "about",
                                         "*.gcov",
                                         "*.func",
                                         "*.func-c",
                                         "functions",
                                         "functions-uncalled",
                                         "functions-risk",
                                         "tests",
                                         "changes",
                                         "descriptions",
                                         "owners",
                                         "authors",
                                         NULL };
    static const char *const families[] = { "*-sort-*",     "tests-only-*", "owners-of-*",
                                            "authors-of-*", "ages-of-*",    NULL };
    struct span name = path_base_name(span_of(file));
    char mark[64];

    if (name.size <= strlen(extension) || !span_ends_with(name, span_of(extension)))
        return false;
    name.size -= strlen(extension) + strlen(".");
    if (name_fits_any(name, names) || name_fits_any(name, families))
        return true;
    snprintf(mark, sizeof mark, "aria-current=page>%" PRIu64 "<", take_piece_number(&name));
    return name_fits_any(name, names) && file_has_text(file, LARGEST_PIECE, mark);
}

static bool is_named_as_asset(const char *file, const char *path, const char *extension,
                              const struct stat *status)
{
    static const char *const names[] = { ASSET_PREFIX "????????.css", ASSET_PREFIX "????????.js",
                                         ASSET_PREFIX "????????.svg", NULL };

    if (strcmp(path, ".htaccess") == 0)
        return (size_t)status->st_size == strlen(GZIP_NOTICE "\n") + strlen(extension) &&
               file_has_text(file, HEAD_SIZE, GZIP_NOTICE);
    return name_fits_any(span_of(path), names) &&
           strspn(path + strlen(ASSET_PREFIX), "0123456789abcdef") == ASSET_HASH_DIGITS;
}

void unlisted_files_find(const char *top, const char *extension,
                         void (*visit)(void *context, const char *path, uint64_t size),
                         void *context)
{
    struct diag *unheard = diag_new(&(struct diag_policy){ .keep_going = true });
    struct strings files = { 0 };
    bool has_looks = false; /* A template may have taken them from every page. */

    /* Without an earlier report, the directory may be a whole project that need not be searched. */
    if (directory_has(span_of(top), SEARCH_INDEX_NAME))
        find_files(unheard, top, &(struct search){ .suffix = "" }, &files);
    for (size_t i = 0; !has_looks && i < files.count; i++)
        has_looks = looks_like_page(files.items[i], files.items[i] + strlen(top) + 1);
    for (size_t i = 0; i < files.count; i++) {
        const char *file = files.items[i], *path = file + strlen(top) + 1;
        struct stat status;

        if (is_regular_file(file, &status) &&
            (is_named_as_page(file, extension) ? !has_looks || looks_like_page(file, path)
                                               : is_named_as_asset(file, path, extension, &status)))
            visit(context, path, (uint64_t)status.st_size);
    }
    strings_free(&files);
    diag_free(unheard);
}
