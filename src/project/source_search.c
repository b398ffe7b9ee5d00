#include "covfold/project/source_search.h"

#include "covfold/base/files.h"
#include "covfold/base/path.h"
#include "covfold/project/git.h"
#include "covfold/source/languages.h"

/* '*' takes in '/' already, so the "**" and the '/' of other tools' patterns need match nothing. */
static void make_absolute(struct buffer *out, const char *top, const char *pattern)
{
    struct buffer whole = { 0 };

    path_resolve(&whole, span_of(top), span_of(pattern));
    for (struct span rest = buffer_span(&whole); rest.size > 0;)
        if (span_take_prefix(&rest, SPAN("**/"))) {
            buffer_add_char(out, '*');
        } else {
            buffer_add_char(out, *rest.data);
            rest = span_after(rest, 1);
        }
    buffer_free(&whole);
}

static bool is_source_name(const void *pattern, struct span name)
{
    const struct language *language = language_of(name);
    const char *dot = span_find_last(name, SPAN("."));

    return (language && !language_has(language, LANGUAGE_UNMEASURED)) ||
           span_ends_with(span_of(pattern), dot ? span_between(dot, span_end(name)) : name);
}

static bool is_not_ours(const void *pattern, const char *path, const struct stat *status)
{
    struct span name = path_base_name(span_of(path));

    (void)pattern;
    return S_ISDIR(status->st_mode) &&
           (span_starts_with(name, SPAN(".")) || span_equal(name, SPAN("node_modules")));
}

static void find_matches(struct diag *diag, const char *pattern, struct strings *found)
{
    struct span fixed = { pattern, strcspn(pattern, "*?") };
    char *start = xspandup(is_directory(pattern) ? fixed : path_directory(fixed));
    char *below = xformat("%s/*", pattern);
    struct search search = { .wanted = is_source_name,
                             .passes_over = is_not_ours,
                             .context = pattern };
    struct strings files = { 0 };

    if (is_directory(start))
        find_files(diag, start, &search, &files);
    for (size_t i = 0; i < files.count; i++)
        if (path_matches(span_of(pattern), span_of(files.items[i]), 0) ||
            path_matches(span_of(below), span_of(files.items[i]), 0))
            strings_add(found, files.items[i]);
    strings_free(&files);
    free(below);
    free(start);
}

void sources_search(const struct runtime *rt, const struct sources *sources, const char *pattern,
                    struct strings *paths)
{
    struct span top = span_of(sources_root(sources));
    struct buffer absolute = { 0 };
    struct strings found = { 0 };

    make_absolute(&absolute, top.data, pattern);
    find_matches(rt->diag, buffer_string(&absolute), &found);
    git_drop_ignored(rt, sources_repository(sources), &found);
    for (size_t i = 0; i < found.count; i++) {
        struct span path = span_of(found.items[i]), below;

        strings_add_span(paths, path_is_below(path, top, &below) ? below : path);
    }
    strings_free(&found);
    buffer_free(&absolute);
}
