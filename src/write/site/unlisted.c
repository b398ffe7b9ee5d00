#include "unlisted.h"

#include <unistd.h>

#include "assets.h"
#include "covfold/base/files.h"
#include "covfold/base/path.h"
#include "covfold/base/stream.h"
#include "search_index.h"

/* A page links to the assets within so many bytes, even after an operator's prolog. */
enum { HEAD_SIZE = 1 << 16 };

static bool starts_with_hash(const char *text)
{
    return strspn(text, "0123456789abcdef") == ASSET_HASH_DIGITS && text[ASSET_HASH_DIGITS] == '.';
}

bool looks_like_page(const char *file, const char *path)
{
    struct buffer link = { 0 }, text = { 0 };

    buffer_add_char(&link, '"');
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++)
        buffer_add_string(&link, "../");
    buffer_add_string(&link, ASSET_PREFIX);
    read_file_start(file, HEAD_SIZE, &text);
    const char *found = strstr(buffer_string(&text), buffer_string(&link));
    bool is_page = found && starts_with_hash(found + link.size);

    buffer_free(&link);
    buffer_free(&text);
    return is_page;
}

static bool has_fixed_name(const void *context, struct span name)
{
    static const char *const names[] = { "index.html",
                                         "*-sort-*",
                                         "files.html",
                                         "index-detail.html",
                                         "*.gcov.html",
                                         "*.func.html",
                                         "*.func-c.html",
                                         "functions.html",
                                         "functions-uncalled.html",
                                         "functions-risk.html",
                                         "tests.html",
                                         "tests-only-*",
                                         "changes.html",
                                         "descriptions.html",
                                         "owners.html",
                                         "authors.html",
                                         "*s-of-*",
                                         ASSET_PREFIX "*",
                                         NULL };

    (void)context;
    return name_fits_any(name, names);
}

void unlisted_files_find(const char *top,
                         void (*visit)(void *context, const char *path, uint64_t size),
                         void *context)
{
    char *index = xformat("%s/" SEARCH_INDEX_NAME, top);
    struct diag *unheard = diag_new(&(struct diag_policy){ .keep_going = true });
    struct strings files = { 0 };

    /* Without an earlier report, the directory may be a whole project that need not be searched. */
    if (access(index, F_OK) == 0)
        find_files(unheard, top, &(struct search){ .wanted = has_fixed_name }, &files);
    for (size_t i = 0; i < files.count; i++) {
        const char *path = files.items[i] + strlen(top) + 1;
        bool has_looks = (is_asset(path) && starts_with_hash(path + strlen(ASSET_PREFIX))) ||
                         looks_like_page(files.items[i], path);
        struct stat status;

        if (has_looks && stat(files.items[i], &status) == 0)
            visit(context, path, (uint64_t)status.st_size);
    }
    strings_free(&files);
    diag_free(unheard);
    free(index);
}
