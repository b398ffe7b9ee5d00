#include "glob_set.h"

#include <fnmatch.h>

#include "covfold/base/buffer.h"

struct clue {
    struct name text;
    glob_numbers globs;
};

static size_t globs_under(const struct glob_set *set, struct span text)
{
    const struct clue *clue = name_set_get(&set->clues, text);

    return clue ? clue->globs.count : 0;
}

/* Passes a wildcard, a class or an escape; where its end is in doubt, the rest of the segment. */
static const char *after_special(const char *at)
{
    size_t in_class = *at == '[' ? strcspn(at + 1, "[]\\/") : 0;

    if (*at == '*' || *at == '?')
        return at + 1;
    if (*at == '\\' && at[1] != '/')
        return at + 2;
    return in_class > strspn(at + 1, "!^") && at[1 + in_class] == ']' ? at + in_class + 2
                                                                      : strchr(at, '/');
}

/* The one that the fewest others have, and of those the longest. `glob` is between slashes, so a
 * slash will always do. */
static struct span best_clue(const struct glob_set *set, const char *glob)
{
    struct span best = { glob, 1 };

    for (const char *at = glob;; at = after_special(at)) {
        struct span plain = { at, strcspn(at, "*?[\\") };
        int order = best.size == 1 ? -1 : COMPARE(globs_under(set, plain), globs_under(set, best));

        if (plain.size > 1 && (order ? order < 0 : plain.size > best.size))
            best = plain;
        at = span_end(plain);
        if (!*at)
            return best;
    }
}

static void add_once(glob_numbers *sizes, size_t size)
{
    for (size_t i = 0; i < sizes->count; i++)
        if (sizes->items[i] == size)
            return;
    VEC_PUSH(*sizes, size);
}

static bool is_at_slash(struct span text)
{
    return *text.data == '/' || span_ends_with(text, SPAN("/"));
}

void glob_set_add(struct glob_set *set, struct strings segments)
{
    struct buffer glob = { 0 };

    buffer_add_char(&glob, '/');
    for (size_t i = 0; i < segments.count; i++)
        buffer_format(&glob, "%s/", segments.items[i]);
    struct clue *clue = name_intern(&set->clues, &set->arena, best_clue(set, buffer_string(&glob)),
                                    sizeof *clue, NULL);

    add_once(is_at_slash(name_span(&clue->text)) ? &set->clue_sizes : &set->loose_sizes,
             clue->text.size);
    VEC_PUSH(clue->globs, set->globs.count);
    VEC_PUSH(set->globs, segments);
    buffer_free(&glob);
}

static bool segment_matches(const char *pattern, const char *name)
{
    return strchr("*?[\\", pattern[0]) || pattern[0] == name[0] ? fnmatch(pattern, name, 0) == 0
                                                                : false;
}

/* As a wildcard match of characters, in which only the last "**" is ever tried again. */
static bool segments_match(const struct strings *pattern, const struct strings *path)
{
    size_t at = 0, name = 0, after_star = 0, star_took = 0;

    while (name < path->count || at < pattern->count) {
        if (at < pattern->count && strcmp(pattern->items[at], "**") == 0) {
            after_star = ++at;
            star_took = name;
        } else if (at < pattern->count && name < path->count &&
                   segment_matches(pattern->items[at], path->items[name])) {
            at++, name++;
        } else if (after_star > 0 && star_took < path->count) {
            at = after_star;
            name = ++star_took;
        } else {
            return false;
        }
    }
    return true;
}

static void try_clue(const struct glob_set *set, struct span text, const struct strings *path,
                     glob_numbers *found)
{
    const struct clue *clue = name_set_get(&set->clues, text);

    for (size_t i = 0; clue && i < clue->globs.count; i++)
        if (segments_match(&set->globs.items[clue->globs.items[i]], path))
            VEC_PUSH(*found, clue->globs.items[i]);
}

glob_numbers glob_set_match(const struct glob_set *set, const char *path)
{
    char *text = xformat("/%s/", path);
    const char *end = text + strlen(text);
    struct strings names = { 0 };
    glob_numbers found = { 0 };

    for (struct span rest = span_of(path), name; span_take_field(&rest, '/', &name);)
        strings_add_span(&names, name);
    for (const char *slash = text; slash; slash = strchr(slash + 1, '/'))
        for (size_t i = 0; i < set->clue_sizes.count; i++) {
            size_t size = set->clue_sizes.items[i];

            if (size <= (size_t)(end - slash) && (size > 1 || slash == text))
                try_clue(set, (struct span){ slash, size }, &names, &found);
            if (size <= (size_t)(slash - text) && *(slash + 1 - size) != '/')
                try_clue(set, (struct span){ slash + 1 - size, size }, &names, &found);
        }
    for (size_t i = 0; i < set->loose_sizes.count; i++)
        for (struct span part = { text, set->loose_sizes.items[i] };
             part.size <= (size_t)(end - part.data); part.data++)
            try_clue(set, part, &names, &found);
    strings_free(&names);
    free(text);
    return found;
}

void glob_set_free(struct glob_set *set)
{
    for (size_t i = 0; i < set->globs.count; i++)
        strings_free(&set->globs.items[i]);
    uint32_t cursor = 0;

    for (struct clue *clue; (clue = name_set_next(&set->clues, &cursor));)
        free(clue->globs.items);
    free(set->globs.items);
    free(set->clue_sizes.items);
    free(set->loose_sizes.items);
    name_set_free(&set->clues);
    arena_free(&set->arena);
}
